"""Every place in a part's own code and objects that names something."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping

from assay.forms.estate.facts.columns import iter_loose_columns, iter_row_columns
from assay.forms.estate.facts.lineage import Lineage
from assay.forms.estate.facts.reach import holder_of
from assay.forms.estate.records import Kind, Mention
from assay.forms.evidence import Call, Evidence, Item, Locator, Module, Read, Unit, Write
from assay.forms.sources.names import stem_of

BY_BLOCK = "by the block itself"
DEFINES = "define"
_MODULES = ("form", "report", "menu")


def iter_mentions(evidence: Evidence, own: list[Unit], lineage: Lineage) -> Iterator[Mention]:
    homes = {}
    for unit in evidence.iter_units():
        schema = _schema_of(unit)
        name = f"{schema}.{unit.name}" if schema else unit.name
        homes[unit.key] = unit, name
        homes.update((each.key, (unit, f"{name}.{each.name}")) for each in unit.routines)
    ties = {  # Such a gap cites whole files: the one that was taken, then its rivals.
        gap.expected_by_locators[0].path: ", ".join(at.path for at in gap.expected_by_locators[1:])
        for gap in evidence.gaps
        if gap.gap_kind == "ambiguous_mapping"
        and all(at == Locator(at.path) for at in gap.expected_by_locators)
    }
    for mention in _iter_implicit(evidence):
        yield from lineage.follow(mention)
    triggers = {f"DB:{each.qualified}": each for each in evidence.ddl.triggers}
    for unit in own:
        owner = _schema_of(unit)
        loose = iter_loose_columns(unit, owner, lineage.schema, lineage.digests)
        trigger = triggers.get(unit.key)
        of_row = iter_row_columns(unit, trigger, lineage.digests) if trigger else ()
        for mention in (*_iter_sql(unit), *loose, *of_row):
            yield from lineage.follow(mention, owner)
        yield from _iter_defined(unit, homes)
        for call in unit.calls:
            yield from _iter_called(call, homes)
        yield from _iter_other_names(unit)
        yield from _iter_opened(unit, ties)
    yield from _iter_declared(evidence.module)


def _schema_of(unit: Unit) -> str:
    return unit.key.removeprefix("DB:").rpartition(".")[0] if unit.origin == "database" else ""


def _at(kind: Kind, name: str, action: str, at: Locator, note: str = "") -> Mention:
    return Mention(kind, name, action, at, holder_of(at, action), note=note)


def _iter_implicit(evidence: Evidence) -> Iterator[Mention]:
    """What base-table blocks do by themselves, and what foreign keys do about deletes."""
    module = evidence.module
    blocks = {block.locator: block for block in module.blocks}
    items = {item.key: item for item in module.items}
    keys = {
        (key.file, key.line, key.on_delete == "CASCADE"): key
        for table in evidence.ddl.tables
        for key in table.constraints
        if key.on_delete in ("CASCADE", "SET NULL")
    }
    accesses = (
        (use.table, action, at)
        for use in module.tables
        for action, locators in use.operations.items()
        for at in locators
        if not at.unit
    )
    for table, action, at in accesses:
        holder = holder_of(at, action)
        if at in blocks:
            fields = list(
                _iter_fields([items[key] for key in blocks[at].items], table, action, holder)
            )
            columns = tuple(dict.fromkeys(each.columns[0] for each in fields))
            yield Mention("table", table, action, at, holder, columns, note=BY_BLOCK)
            yield from fields
        elif key := keys.get((at.path, at.line, action == "delete")):
            columns = key.columns if action == "update" else ()
            yield Mention(
                "table", table, action, at, holder, columns, note=f"ON DELETE {key.on_delete}"
            )


def _iter_fields(items: list[Item], table: str, action: str, holder: str) -> Iterator[Mention]:
    for item in items if action != "delete" else ():
        mapping = item.mapping
        if mapping and (mapping.table == table if action == "select" else _is_written(item)):
            note = "the item's column"
            note += "" if mapping.basis == "fact" else f" ({mapping.basis.replace('_', ' ')})"
            columns = (mapping.column,)
            yield Mention("column", table, action, item.locator, holder, columns, note=note)


def _is_written(item: Item) -> bool:
    return item.properties.get("QueryOnly", "").lower() != "true"


def _iter_sql(unit: Unit) -> Iterator[Mention]:
    yield from _iter_tables(unit.reads, unit.writes, "")
    for sql in unit.dynamic_sql:
        yield from _iter_tables(sql.reads, sql.writes, f"dynamic SQL, run by {sql.via}")


def _iter_tables(reads: Iterable[Read], writes: Iterable[Write], note: str) -> Iterator[Mention]:
    for read in reads:
        at, columns = read.locator, tuple(read.columns)
        said = note or ("FOR UPDATE" if read.locks else "")
        yield Mention("table", read.table, "select", at, holder_of(at), columns, note=said)
    for write in writes:
        at, columns, filters = write.locator, tuple(write.columns), tuple(write.filter_columns)
        yield Mention(
            "table", write.table, write.op, at, holder_of(at), columns, filters, note=note
        )


def _iter_defined(unit: Unit, homes: Mapping[str, tuple[Unit, str]]) -> Iterator[Mention]:
    if unit.kind in ("procedure", "function") or unit.user_named:
        yield Mention("routine", homes[unit.key][1], DEFINES, unit.locator, "")
    for member in unit.routines if unit.kind == "package_body" else ():
        at = Locator(unit.locator.path, unit.key, member.line, member.key)
        yield Mention("routine", homes[member.key][1], DEFINES, at, "")


def _iter_called(call: Call, homes: Mapping[str, tuple[Unit, str]]) -> Iterator[Mention]:
    at = call.locator
    targets = [key for key in call.targets if key in homes]
    for key in targets:
        unit, name = homes[key]
        note = "" if f".{name}".endswith(f".{call.name}") else f"as {call.name}"
        path = unit.locator.path
        yield Mention(
            "routine", name, "call", at, holder_of(at), note=note, target=path, target_key=key
        )
    if not targets:
        yield _at("routine", call.name, "call", at, call.resolution.replace("_", " "))


def _iter_other_names(unit: Unit) -> Iterator[Mention]:
    for reference in unit.references:
        if reference.kind != "system":
            kind: Kind = "global" if reference.kind == "global" else "item"
            yield _at(kind, reference.name, reference.access, reference.locator, reference.via)
    for change in unit.property_changes:
        if change.target_kind == "item":
            note = f"{change.property} to {change.value}"
            yield _at("item", change.target, "set property", change.locator, note)
    for builtin in unit.builtins:
        yield _at("routine", builtin.name, "call", builtin.locator, "built-in")
        if builtin.name == "GO_ITEM" and builtin.target:
            yield _at("item", builtin.target, "go to", builtin.locator)
        elif builtin.name == "EXECUTE_TRIGGER" and builtin.target:
            yield _at("routine", builtin.target, "fire", builtin.locator, builtin.name)
    for message in (*unit.messages, *unit.indirect_messages):
        at, text, code = message.locator, message.text or message.code, message.code
        note = f"when {message.condition}" if message.condition else ""
        yield Mention("message", text, "show", at, holder_of(at), note=note, target_key=code)
    for sequence in unit.sequences:
        yield _at("sequence", sequence.name, "draw", sequence.locator)


def _iter_opened(unit: Unit, ties: Mapping[str, str]) -> Iterator[Mention]:
    for use in unit.external_uses:
        if use.kind in _MODULES and use.target:
            at, name = use.locator, use.target if "{" in use.target else stem_of(use.target)
            name, action = use.resolved_module or name, f"open {use.kind}"
            path = use.resolved_path
            note = f"{use.via}; it may as well mean {ties[path]}" if path in ties else use.via
            yield Mention("module", name, action, at, holder_of(at), note=note, target=path)


def _iter_declared(module: Module) -> Iterator[Mention]:
    for item in module.items:
        yield _at("item", item.key, DEFINES, item.locator, item.label)
        for name in ("CopyValueFromItem", "SynchronizedItemName"):
            if source := item.properties.get(name, "").upper():
                source = source if "." in source else f"{item.block}.{source}"
                yield _at("item", source, "read", item.locator, name)
        if summed := item.properties.get("SummaryItemName", "").upper():
            block = item.properties.get("SummaryBlockName", item.block).upper()
            yield _at("item", f"{block}.{summed}", "read", item.locator, "SummaryItemName")
        yield from _iter_initial_value(item)
    items = {item.key: item for item in module.items}
    for lov in module.lovs:
        for column in (column for column in lov.columns if column.return_item):
            kind: Kind = "global" if column.return_item.startswith("GLOBAL.") else "item"
            for key in lov.used_by:
                yield _at(kind, column.return_item, "set", items[key].locator, f"LOV {lov.name}")
    paths = {library.name: library.path for library in module.libraries}
    for library in module.attached_libraries:
        at, name = Locator(library.locator.path), stem_of(library.location) or library.name
        path = paths.get(name) or paths.get(library.name, "")
        yield Mention("module", name, "attach", at, "", note=library.availability, target=path)
    for menu in module.menus:
        if menu.availability != "built_in" and module.source_paths:
            at, note = Locator(module.source_paths[0]), menu.availability
            yield Mention("module", menu.name, "use menu", at, "", note=note, target=menu.path)


def _iter_initial_value(item: Item) -> Iterator[Mention]:
    value = item.properties.get("InitializeValue", "").strip().upper()
    if value.startswith(":SEQUENCE."):
        name = value.removeprefix(":SEQUENCE.").removesuffix(".NEXTVAL")
        yield _at("sequence", name, "draw", item.locator, "InitializeValue")
    elif value.startswith(":") and not value.startswith(":SYSTEM."):
        kind: Kind = "global" if value.startswith(":GLOBAL.") else "item"
        yield _at(kind, value[1:], "read", item.locator, "InitializeValue")
