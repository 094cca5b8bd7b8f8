"""Windows, canvases, alerts, LOVs, record groups and relations, as evidence records."""

from __future__ import annotations

import re
from collections.abc import Iterator

from assay.forms.analysis.form.properties import box_of, notable, parent_of, squeezed, upper
from assay.forms.analysis.study import Study
from assay.forms.evidence import (
    Alert,
    Box,
    Canvas,
    Graphic,
    Lov,
    LovColumn,
    RecordGroup,
    Relation,
    TabPage,
    Window,
)
from assay.forms.sources.model import FormsObject

_ORIGINS = {"Center": 0.5, "Right": 1, "Bottom": 1}
_JOIN_PARTS = re.compile(r"\bAND\b|,", re.IGNORECASE)


def read_objects(study: Study) -> None:
    """Blocks and items must have been read."""
    module, form = study.module, study.form
    module.windows = [_window(study, each) for each in form.all("Window")]
    module.canvases = [_canvas(study, each) for each in form.all("Canvas")]
    module.tab_pages = [
        _tab_page(study, canvas, page)
        for canvas in form.all("Canvas")
        for page in canvas.all("TabPage")
    ]
    module.alerts = [_alert(study, each) for each in form.all("Alert")]
    study.alerts = {alert.name: alert for alert in module.alerts}
    module.record_groups = [_record_group(study, each) for each in form.all("RecordGroup")]
    module.lovs = [_lov(study, each) for each in form.all("LOV")]
    lovs = study.lovs = {lov.name: lov for lov in module.lovs}
    for item in module.items:
        if item.lov in lovs:
            lovs[item.lov].used_by.append(item.key)
    module.relations = [
        _relation(study, owner, each)
        for owner in (*form.all("Block"), form)
        for each in owner.all("Relation")
    ]
    for relation in module.relations:
        study.relations.setdefault(relation.master, []).append(relation)


def _window(study: Study, element: FormsObject) -> Window:
    return Window(
        name=element.name,
        locator=study.at(element.name),
        title=squeezed(element.get("Title")),
        primary_canvas=upper(element, "PrimaryCanvas"),
        modal=element.flag("Modal"),
        box=box_of(element),
        parent=parent_of(element),
        properties=notable(element),
    )


def _canvas(study: Study, element: FormsObject) -> Canvas:
    has_pages = bool(element.all("TabPage"))
    return Canvas(
        name=element.name,
        locator=study.at(element.name),
        canvas_type="Tab" if has_pages else element.get("CanvasType"),
        window=upper(element, "WindowName"),
        visible=element.flag("Visible"),
        width=element.number("Width") or 0.0,
        height=element.number("Height") or 0.0,
        viewport=box_of(element, "Viewport"),
        graphics=list(_iter_graphics(element, "")),
        parent=parent_of(element),
        properties=notable(element),
    )


def _iter_graphics(owner: FormsObject, page: str) -> Iterator[Graphic]:
    for child in owner.children:
        if child.kind == "Graphics":
            segments = (
                segment.get("Text")
                for compound in child.all("CompoundText")
                for segment in compound.all("TextSegment")
            )
            text = child.get("FrameTitle") or child.get("GraphicsText") or "".join(segments)
            block = upper(child, "LayoutDataBlockName")
            yield Graphic(child.get("GraphicsType"), _drawn(child), text.strip(), page, block)
        if child.kind in ("Graphics", "TabPage"):
            yield from _iter_graphics(child, child.name if child.kind == "TabPage" else page)


def _drawn(graphic: FormsObject) -> Box:
    """A text's position is that of its origin, which need not be its top left corner."""
    box = box_of(graphic)
    across, down = (
        _ORIGINS.get(graphic.get(f"{way}Origin"), 0) for way in ("Horizontal", "Vertical")
    )
    return Box(box.x - across * box.width, box.y - down * box.height, box.width, box.height)


def _tab_page(study: Study, canvas: FormsObject, element: FormsObject) -> TabPage:
    return TabPage(
        name=element.name,
        locator=study.at(f"{canvas.name}.{element.name}"),
        canvas=canvas.name,
        label=squeezed(element.get("Label")),
        visible=element.flag("Visible"),
        enabled=element.flag("Enabled"),
    )


def _alert(study: Study, element: FormsObject) -> Alert:
    return Alert(
        name=element.name,
        locator=study.at(element.name),
        title=element.get("Title"),
        message=element.get("AlertMessage"),
        style=element.get("AlertStyle"),
        buttons=[label for n in (1, 2, 3) if (label := element.get(f"Button{n}Label"))],
        parent=parent_of(element),
    )


def _record_group(study: Study, element: FormsObject) -> RecordGroup:
    columns = element.all("RecordGroupColumn")
    values = [[row.get("Value") for row in each.all("RecordGroupColumnRow")] for each in columns]
    height = max(map(len, values), default=0)
    return RecordGroup(
        name=element.name,
        locator=study.at(element.name),
        group_type=element.get("RecordGroupType"),
        query=element.get("RecordGroupQuery"),
        columns=[each.name for each in columns],
        rows=[["".join(column[n : n + 1]) for column in values] for n in range(height)],
        parent=parent_of(element),
    )


def _lov(study: Study, element: FormsObject) -> Lov:
    at, columns = study.at(element.name), []
    for column in element.all("LOVColumnMapping"):
        target = upper(column, "ReturnItem").lstrip(":")
        if not target.startswith(("GLOBAL.", "PARAMETER.")):
            target = study.names.declared("item", target, at) or target
        columns.append(LovColumn(column.name, squeezed(column.get("Title")), target))
    study.names.declared("record group", element.get("RecordGroupName"), at)
    return Lov(
        name=element.name,
        locator=at,
        title=squeezed(element.get("Title")),
        record_group=upper(element, "RecordGroupName"),
        columns=columns,
        parent=parent_of(element),
    )


def _relation(study: Study, owner: FormsObject, element: FormsObject) -> Relation:
    master = owner.name if owner.kind == "Block" else upper(element, "MasterBlock")
    at = study.at(f"{master}.{element.name}")
    study.names.declared("block", element.get("DetailBlock"), at)
    relation = Relation(
        name=element.name,
        locator=at,
        master=master,
        detail=upper(element, "DetailBlock"),
        join_condition=element.get("JoinCondition"),
        delete_rule=element.get("DeleteRecord"),
        deferred=bool(element.flag("Deferred")),
        auto_query=bool(element.flag("AutoQuery")),
        prevents_masterless=bool(element.flag("PreventMasterlessOperations")),
    )
    for part in _JOIN_PARTS.split(relation.join_condition.upper()):
        sides = [side.strip().strip("():") for side in part.split("=")]
        if len(sides) <= 2 and (join := _join(study, relation, sides[0], sides[-1])):
            relation.joins.append(join)
    return relation


def _join(study: Study, relation: Relation, *sides: str) -> tuple[str, str] | None:
    """Either side may be the master's, and may name a table or a block that was since renamed."""
    blocks = (relation.master, relation.detail)
    tables = {study.blocks[name].query_source for name in blocks if name in study.blocks}
    for side in sides:
        owner = side.rpartition(".")[0]
        if owner and owner not in study.blocks and owner not in tables:
            study.names.declared("item", side, relation.locator)
    fitting = set()
    for order in (sides, sides[::-1]):
        parts = [side.rpartition(".") for side in order]
        if not any(p[0] == other for p, other in zip(parts, blocks[::-1])):
            master, detail = (f"{block}.{p[2]}" for block, p in zip(blocks, parts))
            if master in study.items and detail in study.items:
                fitting.add((master, detail))
    return fitting.pop() if len(fitting) == 1 else None
