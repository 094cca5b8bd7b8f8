"""The tables that a module touches, and the keys that stand in the way of its deletes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from assay.forms.analysis.code.linked import Code
from assay.forms.analysis.database.constraints import key_name
from assay.forms.analysis.database.schema import place_of
from assay.forms.analysis.study import Study
from assay.forms.evidence import (
    DeleteDependency,
    Path,
    Statement,
    TableAccess,
    TableUse,
    Unit,
    machine_key,
)
from assay.forms.plsql.ddl import records as ddl

_OPERATIONS = ("select", "lock", "insert", "update", "delete", "merge", "truncate")


def table_uses(code: Code, units: Iterable[Unit], paths: Sequence[Path]) -> list[TableUse]:
    study = code.study
    accesses = [
        each for unit in units for each in _iter_accesses(unit) if code.counts(each.locator)
    ]
    implicit = (a for p in paths for a in (*p.database_reads, *p.database_writes))
    accesses += dict.fromkeys(a for a in implicit if a.how == "implicit" and a.op != "lock")
    uses: dict[str, TableUse] = {}

    def use_of(table: str) -> TableUse:
        return uses.setdefault(table, TableUse(table=table, operations={}, dynamic_only=True))

    for access in sorted(accesses, key=lambda access: _OPERATIONS.index(access.op)):
        use = use_of(access.table)
        use.operations.setdefault(access.op, []).append(access.locator)
        use.dynamic_only &= access.how == "dynamic"
    for block in study.module.blocks:
        for table in dict.fromkeys(filter(None, (*block.tables, block.dml_target))):
            use_of(table).blocks.append(block.name)
            uses[table].dynamic_only = False
            if gap := study.schema.doubt(table, block.locator):
                study.register.add(gap)
    for table, use in uses.items():
        use.operations = {op: list(dict.fromkeys(at)) for op, at in use.operations.items()}
        found = study.schema.resolve(table)
        defined = found.relation or (None if found.ambiguous else next(iter(found.via), None))
        use.ddl_object = defined.qualified if defined else ""
        if found.via or isinstance(found.relation, ddl.View):
            use.base_tables = study.schema.catalogue.base_tables(table)
    return [uses[table] for table in sorted(uses)]


def _iter_accesses(unit: Unit) -> Iterator[TableAccess]:
    yield from (TableAccess(each.table, "select", "sql", each.locator) for each in unit.reads)
    yield from (TableAccess(each.table, each.op, "sql", each.locator) for each in unit.writes)
    for dynamic in unit.dynamic_sql:
        yield from (TableAccess(e.table, "select", "dynamic", e.locator) for e in dynamic.reads)
        yield from (TableAccess(e.table, e.op, "dynamic", e.locator) for e in dynamic.writes)


def delete_dependencies(study: Study, paths: Sequence[Path]) -> list[DeleteDependency]:
    deleting: dict[str, list[tuple[Path, TableAccess]]] = {}
    for path in paths:
        for write in path.database_writes:
            if write.op == "delete":
                deleting.setdefault(write.table, []).append((path, write))
    found: dict[str, DeleteDependency] = {}
    for use in study.module.tables:
        table = study.schema.relation(use.table) if "delete" in use.operations else None
        for key in study.schema.catalogue.inbound(table) if isinstance(table, ddl.Table) else ():
            fact_id = machine_key("FACT", "delete", use.ddl_object, key.table, key_name(key))
            found[fact_id] = DeleteDependency(
                fact_id=fact_id,
                table=use.ddl_object,
                child_table=key.table,
                constraint=key.name or "",
                columns=list(key.columns),
                on_delete=(key.on_delete or "NO ACTION") + " (disabled)" * (not key.enabled),
                checked_by=_checks(study, key, deleting.get(use.table, [])),
                locator=place_of(key, key_name(key)),
            )
    return list(found.values())


def _checks(
    study: Study, key: ddl.Constraint, deleting: list[tuple[Path, TableAccess]]
) -> list[Statement]:
    """Code that looks at the child table, or clears it, as part of the delete."""
    child, statements = study.schema.relation(key.table), {}
    for path, delete in deleting:
        for access in (*path.database_reads, *path.database_writes):
            at = access.locator
            is_part = (path.operation == "delete" and not path.entry_point.unit) or (
                (at.unit, at.routine) == (delete.locator.unit, delete.locator.routine)
                and at.line < delete.locator.line
            )
            is_child = study.schema.relation(access.table) is child
            if (
                is_part
                and is_child
                and access.how != "implicit"
                and access.op in ("select", "delete")
            ):
                verb = "Reads" if access.op == "select" else "Deletes from"
                statements[at] = Statement(f"{verb} {key.table}.", at, "behavioral_inference")
    return list(statements.values())
