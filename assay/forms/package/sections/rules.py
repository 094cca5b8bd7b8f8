"""Sections 12, 14, 17 and 18: rules, transactions, run-time state, messages and outside effects."""

from __future__ import annotations

from assay.forms.evidence import DeleteDependency, Message, PropertyChange, Rule, Variable
from assay.forms.package import markdown as md
from assay.forms.package.layout import OPERATIONS
from assay.forms.package.markdown import Markdown, Row
from assay.forms.package.view import Anchors, View, basis_mark, grouped, record_key

LEDGER_COLUMNS = (
    "Applies during", "Business condition", "Message code", "Message text", "Effect",
    "Association basis", "Source",
)  # fmt: skip
_KINDS = {
    "rejection": "Checks that can stop the user",
    "confirmation": "Questions",
    "notice": "Notices",
    "derivation": "Computed values",
    "default": "Defaults",
    "constraint": "Declared limits",
}
# Four cells of this length keep a row below the self-check's limit.
_LONGEST_CELL = 1000
_LONGEST_REPEATED_CONDITION = 100
_OUTSIDE_KINDS = {
    "report": "report",
    "host": "operating-system command",
    "file": "file",
    "ole": "OLE automation",
    "web": "web page",
    "java": "Java",
    "native": "native code",
}


def ledger(view: View) -> Markdown:
    kinds = grouped(view.rules.values(), lambda rule: str(rule.kind))
    tables = [
        md.titled(title, md.full_table(LEDGER_COLUMNS, [_rule(view, r) for r in kinds[k]]), level=3)
        for k, title in _KINDS.items()
        if k in kinds
    ]
    return md.paragraphs(*tables) or Markdown("No rule was found in the supplied sources.")


def _rule(view: View, rule: Rule) -> Row:
    def cell(content: object) -> Markdown:
        piece = md.text(content)
        return piece if len(piece) <= _LONGEST_CELL else _in_full(view, rule)

    during = ", ".join(rule.applies_during) or "*not reached*"
    return (
        Markdown(md.target(Anchors.of_key(rule.fact_id)) + during),
        cell(md.code(rule.condition)) or "always",
        cell(md.code(rule.message_code)),
        cell(md.quoted(rule.message_text)),
        cell(rule.effect),
        md.words(rule.association_basis, basis_mark(rule.basis)),
        view.at(rule.locator),
    )


def _in_full(view: View, rule: Rule) -> Markdown:
    label, key = "Too long for a row: see its record", record_key(rule.locator)
    if key in view.anchors.routines:
        return view.routine(key, label)
    return view.link(label, OPERATIONS, "declared-rules")


def saving_and_deleting(view: View) -> Markdown:
    return md.paragraphs(
        md.titled("Transactions", _transactions(view), level=3),
        md.titled("Delete dependencies", _delete_dependencies(view), level=3),
    )


def _transactions(view: View) -> Markdown:
    made = dict.fromkeys(s for path in view.evidence.paths for s in path.transaction.statements)
    rows = [
        (text, view.places(statement.locator for statement in group))
        for text, group in grouped(made, lambda statement: statement.text).items()
    ]
    return md.table(
        ("What happens", "Where"), rows, "No supplied code posts, commits or rolls back."
    )


def _delete_dependencies(view: View) -> Markdown:
    rows = [
        (
            view.table(key.table),
            md.fill("{} ({})", view.table(key.child_table), md.codes(key.columns)),
            md.code(key.constraint),
            key.on_delete,
            md.lines(map(view.statement, key.checked_by)) or Markdown("**no**"),
        )
        for key in view.evidence.facts(DeleteDependency)
    ]
    headings = ("Deleting from", "Referenced by", "Foreign key", "ON DELETE", "Checked by the form")
    return md.table(
        headings, rows, "No supplied foreign key points at a table that it deletes from."
    )


def state(view: View) -> Markdown:
    return md.paragraphs(
        md.titled("Properties changed at run time", _property_changes(view), level=3),
        md.titled("Parameters and globals", _variables(view), level=3),
    ) or Markdown("No supplied code changes a property, and there is no parameter or global.")


def _property_changes(view: View) -> Markdown:
    changes = [change for unit in view.units.values() for change in unit.property_changes]
    alike = grouped(changes, lambda change: (change.target_kind, change.target, change.property))
    rows = [
        (md.words(kind, md.code(target)), md.code(name), _values(group), _setters(view, group))
        for (kind, target, name), group in sorted(alike.items())
    ]
    return md.table(("Target", "Property", "Set to", "Set by"), rows)


def _values(changes: list[PropertyChange]) -> Markdown:
    return md.codes(change.value for change in changes)


def _setters(view: View, changes: list[PropertyChange]) -> Markdown:
    return md.join(map(view.routine, dict.fromkeys(record_key(c.locator) for c in changes)))


def _variables(view: View) -> Markdown:
    rows = [
        (md.code(v.name), _declaration(v), view.places(v.set_at), view.places(v.read_at))
        for v in (*view.module.parameters, *view.module.globals)
    ]
    return md.table(("Variable", "Declared", "Set at", "Read at"), rows)


def _declaration(variable: Variable) -> Markdown:
    initial = md.optional("starts as {}", md.code(variable.initial_value))
    return md.join([variable.data_type, initial])


def messages(view: View) -> Markdown:
    headings = ("Code", "Text", "Severity", "Condition", "Reached", "Source")
    bound = grouped(view.messages.values(), lambda message: message.rule_id in view.rules)
    tables = [
        md.titled(title, md.table(headings, [_message(view, m) for m in bound[tied]]), level=3)
        for tied, title in ((True, "Tied to a rule"), (False, "Not tied to a rule"))
        if tied in bound
    ]
    found = md.paragraphs(*tables) or "No message was found in the supplied code."
    return md.paragraphs(found, md.titled("Alerts", _alerts(view), level=3))


def _message(view: View, message: Message) -> Row:
    words = md.quoted(message.text) or Markdown("*text not supplied*")
    condition = md.code(message.condition)
    if message.rule_id in view.rules and len(condition) > _LONGEST_REPEATED_CONDITION:
        condition = view.record("see the rule", message.rule_id)
    return (
        md.code(message.code),
        Markdown(md.target(Anchors.of_key(message.fact_id)) + md.words(words, _via(message))),
        message.severity,
        condition or "always",
        "yes" if message.reachable else Markdown("**no**"),
        view.at(message.locator),
    )


def _via(message: Message) -> Markdown:
    if message.basis == "fact":
        return md.NOTHING
    return md.fill("*(inferred from a call of {})*", md.code(message.via))


def _alerts(view: View) -> Markdown:
    rows = [
        (md.code(a.name), a.style, a.title, md.quoted(a.message), [md.quoted(b) for b in a.buttons])
        for a in view.module.alerts
    ]
    return md.table(("Alert", "Style", "Title", "Its own text", "Buttons"), rows)


def characteristics(view: View) -> Markdown:
    uses = [
        u for unit in view.units.values() for u in unit.external_uses if u.kind in _OUTSIDE_KINDS
    ]
    alike = grouped(uses, lambda use: (use.kind, use.via, use.target))
    rows = [
        (_OUTSIDE_KINDS[kind], md.code(via), md.code(target), view.places(u.locator for u in group))
        for (kind, via, target), group in sorted(alike.items())
    ]
    outside = md.table(("Depends on", "Through", "Target", "Where"), rows)
    return md.paragraphs(
        notes(view, "locking", "transaction", "timer"),
        md.titled("Desktop and report dependencies", outside, level=3),
    ) or Markdown("The supplied sources show no locking, timer, host, file or report use.")


def notes(view: View, *topics: str) -> Markdown:
    found = [note for topic, group in view.notes.items() if topic in topics for note in group]
    return md.bullets(
        md.words(note.text, basis_mark(note.basis), md.optional("({})", view.places(note.locators)))
        for note in found
    )
