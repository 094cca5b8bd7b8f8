"""Every place in a part's own code and objects that names something."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from assay.forms.estate.facts.anchors import iter_anchors, package_names
from assay.forms.estate.facts.columns import iter_row_columns, iter_sql
from assay.forms.estate.facts.declared import iter_block_columns, iter_declared, iter_implicit
from assay.forms.estate.facts.lineage import Lineage
from assay.forms.estate.facts.reach import holder_of
from assay.forms.estate.facts.reading import Reading, mention_at, schema_of
from assay.forms.estate.facts.strings import Items, iter_named, iter_unread, kind_of
from assay.forms.estate.records import DEFINES, Mention
from assay.forms.evidence import Call, Evidence, Locator, Module, Unit
from assay.forms.sources.model import FormsObject
from assay.forms.sources.names import stem_of

_MODULES = ("form", "report", "menu")
_Homes = Mapping[str, tuple[Unit, str]]  # By a routine's key: its unit, and its full name.


def iter_mentions(
    evidence: Evidence, own: list[Unit], lineage: Lineage, form: FormsObject | None
) -> Iterator[Mention]:
    module, schema, digests = evidence.module, lineage.schema, lineage.digests
    homes, ties, items = _homes(evidence), _ties(evidence), Items(module)
    blocks = {block.name: block for block in module.blocks}
    triggers = {f"DB:{each.qualified}": each for each in evidence.ddl.triggers}
    packaged = package_names(evidence, digests)
    of_blocks = iter_block_columns(module, form, digests) if form else ()
    for mention in (*iter_implicit(evidence), *of_blocks):
        yield from lineage.follow(mention)
    for unit in own:
        reading, trigger = Reading(unit, blocks, digests), triggers.get(unit.key)
        of_row = iter_row_columns(reading, trigger) if trigger else ()
        typed = iter_anchors(reading, schema, packaged)
        for mention in (*iter_sql(reading, schema), *of_row, *typed, *_iter_sequences(unit)):
            yield from lineage.follow(mention, schema_of(unit))
        yield from _iter_defined(unit, homes)
        for call in unit.calls:
            yield from _iter_called(call, homes)
        variables = list(_iter_variables(unit))
        yield from variables
        yield from iter_named(reading, items, {(m.name, m.locator.line) for m in variables})
        yield from _iter_other_names(unit)
        yield from _iter_opened(unit, ties)
        yield from iter_unread(reading)
    for call in _iter_block_procedures(module, homes):
        yield from _iter_called(call, homes)
    for mention in iter_declared(module, items):
        yield from lineage.follow(mention) if mention.kind == "sequence" else [mention]


def _homes(evidence: Evidence) -> _Homes:
    homes = {}
    for unit in evidence.iter_units():
        schema = schema_of(unit)
        name = f"{schema}.{unit.name}" if schema else unit.name
        homes[unit.key] = unit, name
        homes.update((each.key, (unit, f"{name}.{each.name}")) for each in unit.routines)
    return homes


def _ties(evidence: Evidence) -> dict[str, str]:
    """A tie's gap cites whole files: the one that was taken, then its rivals."""
    return {
        gap.expected_by_locators[0].path: ", ".join(at.path for at in gap.expected_by_locators[1:])
        for gap in evidence.gaps
        if gap.gap_kind == "ambiguous_mapping"
        and all(at == Locator(at.path) for at in gap.expected_by_locators)
    }


def _iter_block_procedures(module: Module, homes: _Homes) -> Iterator[Call]:
    """Those through which a block reads and writes."""
    for block in module.blocks:
        names = [value for name, value in block.properties.items() if "ProcedureName" in name]
        names += [block.query_source] if block.source_type == "Procedure" else []
        for name in filter(None, map(str.upper, names)):
            keys = [key for key, (_, full) in homes.items() if f".{full}".endswith(f".{name}")]
            yield Call(name, block.locator, "database" if keys else "unresolved", keys)


def _iter_defined(unit: Unit, homes: _Homes) -> Iterator[Mention]:
    if unit.kind in ("procedure", "function") or unit.user_named:
        yield Mention("routine", homes[unit.key][1], DEFINES, unit.locator, "")
    for member in unit.routines if unit.kind == "package_body" else ():
        at = Locator(unit.locator.path, unit.key, member.line, member.key)
        yield Mention("routine", homes[member.key][1], DEFINES, at, "")


def _iter_called(call: Call, homes: _Homes) -> Iterator[Mention]:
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
        yield mention_at("routine", call.name, "call", at, call.resolution.replace("_", " "))


def _iter_sequences(unit: Unit) -> Iterator[Mention]:
    return (mention_at("sequence", each.name, "draw", each.locator) for each in unit.sequences)


def _iter_variables(unit: Unit) -> Iterator[Mention]:
    for each in unit.references:
        if each.kind != "system":
            yield mention_at(kind_of(each.name), each.name, each.access, each.locator, each.via)
    for change in unit.property_changes:
        if change.target_kind == "item":
            note = f"{change.property} to {change.value}"
            yield mention_at("item", change.target, "set property", change.locator, note)


def _iter_other_names(unit: Unit) -> Iterator[Mention]:
    for builtin in unit.builtins:
        yield mention_at("routine", builtin.name, "call", builtin.locator, "built-in")
        if builtin.name == "EXECUTE_TRIGGER" and builtin.target:
            yield mention_at("routine", builtin.target, "fire", builtin.locator, builtin.name)
    for message in (*unit.messages, *unit.indirect_messages):
        at, text, code = message.locator, message.text or message.code, message.code
        note = f"when {message.condition}" if message.condition else ""
        yield Mention("message", text, "show", at, holder_of(at), note=note, target_key=code)


def _iter_opened(unit: Unit, ties: Mapping[str, str]) -> Iterator[Mention]:
    for use in unit.external_uses:
        if use.kind in _MODULES and use.target:
            at, name = use.locator, use.target if "{" in use.target else stem_of(use.target)
            name, action = use.resolved_module or name, f"open {use.kind}"
            path = use.resolved_path
            note = f"{use.via}; it may as well mean {ties[path]}" if path in ties else use.via
            yield Mention("module", name, action, at, holder_of(at), note=note, target=path)
