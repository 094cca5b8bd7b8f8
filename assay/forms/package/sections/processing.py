"""Sections 16 and 19: what paths and routines read and write, and how an action can end."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from assay.forms.evidence import Path, Routine, Rule, TableAccess, Unit, Write
from assay.forms.package import markdown as md
from assay.forms.package.markdown import Markdown, Row
from assay.forms.package.records import entry_name, grouped, record_key
from assay.forms.package.sections.behavior import path_cell
from assay.forms.package.view import View

_MOST_QUOTED = 4


def data_access(view: View) -> Markdown:
    """The paths that query a block, those that write, and the routines that paths call."""
    paths = view.evidence.paths
    queries = (
        p for p in paths if p.entry_point.symbol == "EXECUTE_QUERY" and not p.entry_point.unit
    )
    reads = [(view.path(p), md.codes(access.table for access in p.database_reads)) for p in queries]
    alike = grouped(paths, lambda path: _writes(path.database_writes))
    writes = [(md.lines(map(view.path, group)), cell) for cell, group in alike.items() if cell]
    routines = [row for unit in view.units.values() for row in _routine_rows(view, unit)]
    return md.paragraphs(
        md.titled("What a query reads", md.table(("Path", "Reads"), reads), level=3),
        md.titled("What paths write", md.table(("Paths", "Writes"), writes), level=3),
        md.titled("Routines", md.table(("Routine", "Calls", "Reads", "Writes"), routines), level=3),
    ) or Markdown("No path calls a routine, queries a block or writes.")


def _routine_rows(view: View, unit: Unit) -> Iterator[Row]:
    """The form's own routines, and those of a library or the database that it reaches."""
    if unit.kind not in ("procedure", "function", "package_body"):
        return
    calls = grouped(unit.calls, lambda call: record_key(call.locator))
    reads = grouped(unit.reads, lambda read: record_key(read.locator))
    writes = grouped(unit.writes, lambda write: record_key(write.locator))
    members: list[Routine | Unit] = [*unit.routines] or [unit]
    for routine in members:
        key = routine.key
        cells = (
            md.codes(call.name for call in calls.get(key, [])),
            md.codes(read.table for read in reads.get(key, [])),
            _writes(writes.get(key, [])),
        )
        if any(cells) and (routine.reachable or unit.origin == "form"):
            yield md.words(view.routine(key), "" if routine.reachable else "(not reached)"), *cells


def _writes(accesses: Iterable[TableAccess | Write]) -> Markdown:
    return md.join(
        md.fill("{} ({})", md.code(table), [access.op for access in group])
        for table, group in grouped(accesses, lambda access: access.table).items()
    )


def scenarios(view: View) -> Markdown:
    """How each action that can change the database may end."""
    actions = (p for p in view.evidence.paths if p.reachable and _is_action(p) and _stored(p))
    endings = [(path, ending) for path in actions for ending in _endings(view, path)]
    rows = [
        (md.lines(md.code(entry_name(path)) for path, _ in group), *ending)
        for ending, group in grouped(endings, lambda pair: pair[1]).items()
    ]
    return md.table(("Action", "Condition", "Outcome"), rows, "No action changes the database.")


def _is_action(path: Path) -> bool:
    """Whether a user can ask for it. Other triggers fire in the course of one that is."""
    return not path.entry_point.symbol.startswith(("PRE-", "POST-", "ON-"))


def _endings(view: View, path: Path) -> Iterator[tuple[Markdown, Markdown]]:
    stops = [view.rules[key] for key in path.validations if view.rules[key].kind == "rejection"]
    if len(stops) <= _MOST_QUOTED:
        yield from (
            (md.code(rule.condition) or Markdown("always"), _refusal(rule)) for rule in stops
        )
    else:
        yield (
            md.fill("One of {} holds", view.section(f"{len(stops)} checks", "12")),
            Markdown("Refused"),
        )
    given = [statement.text.rstrip(".") for statement in path.preconditions]
    condition = md.join([*given, "no check refuses it" if stops else ""], "; ")
    yield path_cell(view, path, condition) or Markdown("always"), _stored(path)


def _refusal(rule: Rule) -> Markdown:
    told = md.quoted(rule.message_text) or md.code(rule.message_code)
    return md.words("Refused", md.optional("with {}", told))


def _stored(path: Path) -> Markdown:
    ends = [
        md.optional("Writes {}", _writes(path.database_writes)),
        "commits" if path.transaction.commits else "",
        "rolls back" if path.transaction.rolls_back else "",
    ]
    return md.capitalized(md.join(ends, "; "))
