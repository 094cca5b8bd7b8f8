"""Sections 9, 10 and 13: queries, relations and lookups."""

from __future__ import annotations

from assay.forms.evidence import Block, RecordGroup, Relation
from assay.forms.package import markdown as md
from assay.forms.package.markdown import Markdown, Row
from assay.forms.package.mermaid import Edge, flowchart
from assay.forms.package.sections import wording
from assay.forms.package.view import View, grouped

_QUERY_PROPERTIES = ("DEFAULT_WHERE", "ONETIME_WHERE", "ORDER_BY", "QUERY_DATA_SOURCE_NAME")
_DELETE_RULES = {
    "Non Isolated": "Refused while it has details (Non Isolated)",
    "Cascading": "Deletes its details (Cascading)",
    "Isolated": "Leaves its details (Isolated)",
}


def queries(view: View) -> Markdown:
    changes = [c for unit in view.units.values() for c in unit.property_changes]
    requeried = grouped((c for c in changes if c.property in _QUERY_PROPERTIES), lambda c: c.target)
    rows = [
        (
            md.code(block.name),
            _source(view, block),
            md.code(block.where),
            md.code(block.order_by),
            md.lines(
                md.fill("{} at {}", md.code(name), view.places(change.locator for change in group))
                for name, group in grouped(
                    requeried.get(block.name, []), lambda c: c.property
                ).items()
            ),
        )
        for block in view.module.blocks
        if block.query_source or block.name in requeried
    ]
    headings = ("Block", "Source", "Where", "Order by", "Changed at run time")
    return md.table(headings, rows, "No block has a query source.")


def _source(view: View, block: Block) -> Markdown:
    elsewhere = block.dml_target not in ("", block.query_source)
    return md.words(
        view.table(block.query_source),
        "" if block.source_type == "Table" else md.optional("({})", block.source_type),
        md.fill("(changes go to {})", view.table(block.dml_target)) if elsewhere else "",
    )


def master_detail(view: View) -> Markdown:
    module = view.module
    edges = [Edge(r.master, r.detail, [r.delete_rule], r.deferred) for r in module.relations]
    labels = {b.name: list(dict.fromkeys([b.name, *b.tables[:1]])) for b in module.blocks}
    headings = ("Master", "Detail", "Join", "Deleting a master record", "Details are queried")
    keys = [(md.code(b.name), md.codes(b.key_items)) for b in module.blocks if b.key_items]
    return md.paragraphs(
        flowchart(edges, labels),
        md.table(headings, map(_relation, module.relations), "The form declares no relation."),
        md.titled("Record keys", md.table(("Block", "Key items"), keys), level=3),
    )


def _relation(relation: Relation) -> Row:
    if not relation.deferred:
        timing = "at once"
    else:
        timing = "on entering the block" if relation.auto_query else "when the user asks"
    joins = md.lines(md.code(f"{detail} = {master}") for master, detail in relation.joins)
    return (
        md.code(relation.master),
        md.code(relation.detail),
        joins or md.code(relation.join_condition),
        _DELETE_RULES.get(relation.delete_rule, relation.delete_rule),
        [timing, wording.flag(relation.prevents_masterless, "never without a master")],
    )


def lookups(view: View) -> Markdown:
    module = view.module
    lovs = [
        (
            md.words(md.code(lov.name), md.quoted(lov.title)),
            [view.item(key) for key in lov.used_by],
            md.code(lov.record_group),
            md.lines(
                md.words(md.code(column.name), md.optional("→ {}", md.code(column.return_item)))
                for column in lov.columns
            ),
            wording.parent(lov.parent),
        )
        for lov in module.lovs
    ]
    groups = [(md.code(g.name), _content(g), view.tables(g.tables)) for g in module.record_groups]
    headings = ("LOV", "Attached to", "Record group", "Columns and return items", "Subclassed from")
    return md.paragraphs(
        md.titled("Lists of values", md.table(headings, lovs), level=3),
        md.titled("Record groups", md.table(("Group", "Rows come from", "Reads"), groups), level=3),
    ) or Markdown("The form declares no LOV and no record group.")


def _content(group: RecordGroup) -> Markdown:
    static = md.lines(md.code(", ".join(row)) for row in group.rows)
    return md.code(group.query) or static or wording.parent(group.parent)
