"""The operation details: a record for each path. Routines have records of their own."""

from __future__ import annotations

from collections.abc import Iterable

from assay.forms.evidence import Path, Rule, Statement, Step, TableAccess
from assay.forms.package import markdown as md
from assay.forms.package.markdown import Markdown
from assay.forms.package.sections import wording
from assay.forms.package.view import View, entry_name, record_key

# Markdown renderers give up on lists that nest much deeper; a step says its depth from there on.
_DEEPEST_INDENT = 8
_LONGEST_LABEL = 160
_HOW = {"sql": "at", "dynamic": "in dynamic SQL at", "implicit": "by Forms, for"}
_STEP_KINDS = {
    "implicit_dml": "done by Forms",
    "database_trigger": "database trigger",
    "cascade": "cascade",
    "unresolved": "no source supplied",
}


def guide(view: View) -> Markdown:
    parts = (
        "Paths",
        "Routines",
        "Declared Rules",
        "Items",
        "Variables",
        "Gaps",
        "Coverage Exclusions",
        "Changes",
    )
    return md.paragraphs(
        "A path lists all that one entry point can set off. What a routine does by itself is said "
        "once, in the routine's record.",
        md.join((md.link(part, anchor=md.heading_anchor(part)) for part in parts), " · "),
    )


def paths(view: View) -> Markdown:
    labels = {key: _rule_label(view, rule) for key, rule in view.rules.items()}
    for key, message in view.messages.items():
        labels[key] = wording.message_words(message)
    for unit in view.units.values():
        labels.update((b.fact_id, view.routine(record_key(b.locator))) for b in unit.branches)
    groups = [
        md.paragraphs(
            md.heading(3, operation.capitalize()),
            view.local_key(f"operation.{operation}"),
            *(_path(view, path, labels) for path in group),
        )
        for operation, group in view.operations.items()
    ]
    return md.paragraphs(*groups) or Markdown("The form has no entry point.")


def _rule_label(view: View, rule: Rule) -> Markdown:
    """Enough to know it by. The routine's record, or the declared rules, have it in full."""
    words = md.quoted(rule.message_text) or md.code(rule.message_code) or md.text(rule.effect)
    brief = words if len(words) <= _LONGEST_LABEL else rule.kind
    return md.fill(
        "{} ({})", brief, view.routine(record_key(rule.locator), md.code(str(rule.locator)))
    )


def _path(view: View, path: Path, labels: dict[str, Markdown]) -> Markdown:
    def statements(values: Iterable[Statement]) -> Markdown:
        return _sublist(map(view.statement, values))

    transaction = path.transaction
    ends = {
        "locks": transaction.locks,
        "posts": transaction.posts,
        "commits": transaction.commits,
        "rolls back": transaction.rolls_back,
    }
    fields: list[tuple[str, object]] = [
        ("Call chain", Markdown("".join(_step(view, step) for step in path.call_chain))),
        ("Preconditions", statements(path.preconditions)),
        ("Validations", _sublist(labels[key] for key in path.validations)),
        ("Defaults and derivations", _sublist(labels[k] for k in path.defaults_and_derivations)),
        ("Branches in", [labels[key] for key in path.branches]),
        ("Reads", _accesses(view, path.database_reads)),
        ("Writes", _accesses(view, path.database_writes)),
        ("Database effects", statements(path.database_effects)),
        ("Messages", _sublist(labels[key] for key in path.messages)),
        ("Dependency checks", statements(path.dependency_checks)),
        ("Side effects", statements(path.side_effects)),
        (
            "Transaction",
            Markdown(
                md.join(w for w, on in ends.items() if on) + statements(transaction.statements)
            ),
        ),
        ("Outcomes", md.join(path.outcomes, "; ")),
        ("Unresolved calls", md.codes(path.unresolved_calls)),
        ("Gaps", md.join(map(view.gap, view.open_gaps_among(path.gap_ids)), "; ")),
        ("Source", view.places(path.locators)),
        ("Confidence", [path.confidence, "" if path.reachable else "no supplied code fires it"]),
    ]
    title = md.heading(4, md.code(entry_name(path)), view.anchors.paths[path.path_id])
    return md.paragraphs(title, path.summary, md.labelled(fields))


def _sublist(values: Iterable[Markdown]) -> Markdown:
    return Markdown("".join(f"\n  - {value}" for value in dict.fromkeys(values)))


def _step(view: View, step: Step) -> str:
    key = step.name if step.name in view.anchors.routines else step.unit
    remarks = [
        _STEP_KINDS.get(step.kind, ""),
        "" if step.via in ("call", "event") else step.via,
        f"line {step.line}" if step.line else "",
        f"depth {step.depth}" if step.depth > _DEEPEST_INDENT else "",
    ]
    name = md.words(view.routine(key, md.code(step.name)), md.optional("({})", remarks))
    return f"\n{'  ' * (1 + min(step.depth, _DEEPEST_INDENT))}- {name}"


def _accesses(view: View, accesses: list[TableAccess]) -> Markdown:
    return _sublist(
        md.fill("{} {} ({} {})", a.op, view.table(a.table), _HOW[a.how], view.at(a.locator))
        for a in accesses
    )
