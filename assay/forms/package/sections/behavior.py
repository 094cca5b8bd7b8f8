"""Sections 5, 6, 11, 16 and 19 and Appendix D: the paths, each time from another side.

A path's whole record is in the operation details. Here it is a link and one aspect of it.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from assay.forms.evidence import Item, Path, TableAccess
from assay.forms.package import markdown as md
from assay.forms.package.markdown import Markdown, Row
from assay.forms.package.sections.glossary import EVENTS
from assay.forms.package.view import View, entry_name, grouped

# A cell that is longer belongs in the path's record, so that a row stays readable.
_LONGEST_CELL = 1500


def _cell(view: View, path: Path, content: object) -> Markdown:
    cell = md.text(content)
    return (
        cell
        if len(cell) <= _LONGEST_CELL
        else view.path(path, "Too long for a row: see its record")
    )


def capabilities(view: View) -> Markdown:
    rows = [
        (
            md.link(operation, anchor=f"operation-{operation}"),
            place,
            [_trigger_name(view, path) for path in paths_here],
        )
        for operation, paths in view.operations.items()
        for place, paths_here in grouped(paths, lambda path: _place(view, path)).items()
    ]
    return md.table(("Operation", "Region", "Set off by"), rows, "The form has no entry point.")


def _place(view: View, path: Path) -> Markdown:
    scope = path.entry_point.scope
    if scope in view.items and view.items[scope].region in view.regions:
        return view.region(view.items[scope].region)
    if scope in view.blocks:
        return md.fill("block {}", md.code(scope))
    return md.text("whole form") if scope == "FORM" else md.code(scope)


def _trigger_name(view: View, path: Path) -> Markdown:
    """What a user would call it: the item's label, or else the event."""
    item = view.items.get(path.entry_point.scope)
    if item:
        return md.quoted(item.label) or md.code(item.item)
    return md.code(path.entry_point.symbol)


def ledger(view: View) -> Markdown:
    groups = [_operation(view, operation, paths) for operation, paths in view.operations.items()]
    return md.paragraphs(*groups) or Markdown("The form has no entry point.")


def _operation(view: View, operation: str, paths: list[Path]) -> Markdown:
    by_builtin = grouped(paths, lambda path: _passes_through(view, path))
    rows = [
        (view.path(path), _cell(view, path, _summary(path)), path.confidence)
        for path in by_builtin.pop("", [])
    ]
    shared = [
        md.fill("{}: {}", _only(builtin), [view.path(path) for path in passing])
        for builtin, passing in by_builtin.items()
    ]
    return md.paragraphs(
        md.heading(3, operation.capitalize(), f"operation-{operation}"),
        view.local_key(f"operation.{operation}"),
        md.table(("Entry point", "What it does", "Confidence"), rows),
        md.bullets(shared),
    )


def _passes_through(view: View, path: Path) -> str:
    unit = view.units.get(path.entry_point.unit)
    return unit.passes_through if unit else ""


def _only(builtin: str) -> Markdown:
    return md.text("Does nothing") if builtin == "NULL" else md.fill("Only {}", md.code(builtin))


def _summary(path: Path) -> Markdown:
    unreached = "" if path.reachable else Markdown("*No supplied code fires it.*")
    return md.words(unreached, path.summary)


def actions(view: View) -> Markdown:
    order = [view.items[key] for region in view.module.regions for key in region.items]
    buttons = [_button(view, item) for item in order if item.item_type == "Push Button"]
    keyed = [path for path in view.evidence.paths if path.entry_point.symbol.startswith("KEY-")]
    alike = grouped(keyed, lambda path: (path.entry_point.symbol, _outcome(view, path)))
    keys = [
        (md.code(key), [view.path(p, md.code(p.entry_point.scope)) for p in paths], outcome)
        for (key, outcome), paths in sorted(alike.items(), key=lambda entry: entry[0][0])
    ]
    entries = [
        (md.code(menu.name), md.code(entry.menu), entry.label or md.code(entry.name), outcome)
        for menu in view.module.menus
        for entry in menu.entries
        for outcome in [_menu_outcome(view, entry.unit, entry.submenu)]
    ]
    return md.paragraphs(
        md.titled("Buttons", md.table(("Label", "Button", "Outcome"), buttons), level=3),
        md.titled("Keys", md.table(("Key trigger", "On", "Outcome"), keys), level=3),
        md.titled("Menu", md.table(("Module", "Menu", "Entry", "Outcome"), entries), level=3),
    ) or Markdown("The form has no button, key trigger or menu entry.")


def _button(view: View, item: Item) -> Row:
    pressed = [key for key in item.triggers if view.units[key].name == "WHEN-BUTTON-PRESSED"]
    paths = [path for key in pressed for path in view.paths_by_unit.get(key, [])]
    if not paths:
        return item.label, md.code(item.key), _inherited_press(view, item)
    return item.label, view.path(paths[0], md.code(item.key)), _outcome(view, paths[0])


def _inherited_press(view: View, item: Item) -> Markdown:
    """With no trigger of its own, a button fires its block's, or else the form's."""
    for scope in (item.block, "FORM"):
        for path in view.paths_by_unit.get(f"{scope}.WHEN-BUTTON-PRESSED", []):
            return md.fill("Fires {}", view.path(path))
    return Markdown("*No `WHEN-BUTTON-PRESSED` trigger is supplied.*")


def _menu_outcome(view: View, unit: str, submenu: str) -> Markdown:
    for path in view.paths_by_unit.get(unit, []) if unit else []:
        return md.words(_outcome(view, path), md.fill("({})", view.path(path, "record")))
    return md.optional("Opens the menu {}", md.code(submenu))


def _outcome(view: View, path: Path) -> Markdown:
    return _cell(view, path, md.join(path.outcomes, "; ") or path.summary)


def processing(view: View) -> Markdown:
    """Paths that call, read and write the same things share a row."""
    alike = grouped(view.evidence.paths, lambda path: _data_access(view, path))
    rows = [
        (md.lines(map(view.path, paths)), *access) for access, paths in alike.items() if any(access)
    ]
    empty = "No path calls a routine or touches a table."
    return md.table(("Entry points", "Calls", "Reads", "Writes"), rows, empty)


def _data_access(view: View, path: Path) -> tuple[Markdown, ...]:
    called = (
        s.name for s in path.call_chain if s.kind in ("routine", "unresolved") and s.depth == 1
    )
    return (
        md.codes(called),
        md.codes(access.table for access in path.database_reads),
        _writes(path.database_writes),
    )


def _writes(accesses: Iterable[TableAccess]) -> Markdown:
    return md.join(
        md.fill("{} ({})", md.code(table), [access.op for access in group])
        for table, group in grouped(accesses, lambda access: access.table).items()
    )


def scenarios(view: View) -> Markdown:
    rows = [row for path in view.evidence.paths if path.reachable for row in _scenarios(view, path)]
    empty = "No path can be refused or changes the database."
    return md.table(("Action", "Condition", "Outcome"), rows, empty)


def _scenarios(view: View, path: Path) -> Iterator[Row]:
    """The ways a path can end. The rules are those of its own trigger and of what that calls."""
    stops = [view.rules[key] for key in path.validations if view.rules[key].kind == "rejection"]
    stored = _stored(path)
    if stops:
        places = _cell(view, path, view.places(rule.locator for rule in stops))
        yield view.path(path), md.fill("A rule holds at {}", places), "Refused"
    if stored:
        given = [statement.text for statement in path.preconditions]
        condition = md.join([*given, "no rule refuses it" if stops else ""], "; ")
        action = md.code(entry_name(path)) if stops else view.path(path)
        yield action, _cell(view, path, condition) or "Any", stored


def _stored(path: Path) -> Markdown:
    ends = [
        md.optional("May write {}", md.codes(access.table for access in path.database_writes)),
        "commits" if path.transaction.commits else "",
        "rolls back" if path.transaction.rolls_back else "",
    ]
    return md.join(ends, "; ")


def events(view: View) -> Markdown:
    triggered = (path for path in view.evidence.paths if path.entry_point.unit)
    by_event = grouped(triggered, lambda path: path.entry_point.symbol)
    rows = [
        (
            md.code(event),
            EVENTS.get(event, ""),
            md.codes(path.entry_point.scope for path in paths),
            [effect for path in paths for effect in _effects(path)],
        )
        for event, paths in sorted(by_event.items())
    ]
    return md.table(("Event", "Fires", "Handled on", "Effects"), rows, "The form has no trigger.")


def _effects(path: Path) -> Iterator[str]:
    effects = {
        "validates": path.validations,
        "sets values": path.defaults_and_derivations,
        "reads": path.database_reads,
        "writes": path.database_writes,
        "commits": path.transaction.commits,
        "rolls back": path.transaction.rolls_back,
        "shows messages": path.messages,
        "has side effects": path.side_effects,
        "calls missing code": path.unresolved_calls,
    }
    return (effect for effect, present in effects.items() if present)
