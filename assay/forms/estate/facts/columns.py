"""Uses of columns that the evidence does not list, and that someone changing one must see."""

from __future__ import annotations

from collections.abc import Iterator

from assay.forms.analysis.database.schema import Schema
from assay.forms.analysis.digests import Digests
from assay.forms.analysis.digests.records import Query
from assay.forms.estate.facts.reach import holder_of
from assay.forms.estate.records import Mention
from assay.forms.evidence import Locator, Unit
from assay.forms.plsql.ddl.records import Trigger

POSSIBLE = "may read"


def iter_loose_columns(
    unit: Unit, owner: str, schema: Schema, digests: Digests
) -> Iterator[Mention]:
    """Those that a join names without their table, under each table that could have them."""
    if len(unit.reads) + len(unit.writes) < 2:
        return
    digest = digests.query(unit.text) if unit.kind == "query" else digests.code(unit.text)
    events = (event for routine in digest.routines for event in routine.events)
    for query in (each for each in events if isinstance(each, Query) and not each.repeats):
        for column in (each for each in query.columns if len(each.tables) > 1):
            has = {name: schema.has_column(name, column.name, owner) for name in column.tables}
            tables = [name for name in has if has[name] is None]
            if len(tables) < 2 or column.shadowed or any(has.values()):
                continue
            at = _place(unit, query.line)
            note = f"no DDL says which of {', '.join(tables)} has it"
            for table in tables:
                yield Mention(
                    "column", table, POSSIBLE, at, holder_of(at), (column.name,), note=note
                )


def iter_row_columns(unit: Unit, trigger: Trigger, digests: Digests) -> Iterator[Mention]:
    """Those of `:NEW` and `:OLD` in a database trigger."""
    for routine in digests.code(unit.text).routines if trigger.table else ():
        for action, binds in (("read", routine.bind_reads), ("set", routine.bind_sets)):
            for bind, line in binds:
                row, _, name = bind.partition(".")
                if row in (trigger.new, trigger.old) and name:
                    at, table, note = _place(unit, line), trigger.table or "", f":{bind}"
                    yield Mention("column", table, action, at, holder_of(at), (name,), note=note)


def _place(unit: Unit, line: int) -> Locator:
    holders = (each.key for each in unit.routines if each.line <= line <= each.end_line)
    return Locator(unit.locator.path, unit.key, line, next(holders, ""))
