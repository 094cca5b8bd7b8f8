"""Each window of a form as shapes, in points, from the coordinates that its export declares.

It is drawn from the source model, since offsets and fonts are no part of the evidence. It shows
the design: what code moves, shows or hides at run time stays as it was declared.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct

from assay.forms.sources.model import FormsObject, Module

TAB_STRIP = 17.0  # Coordinates on a tab page start below its tabs.
MAX_ROWS = 60
_MAX_POINTS = 20_000.0
_FONT = 9.0
_SLACK = 8.0  # A viewport grows by this much rather than scroll.
_SIZE = {"check": (60.0, 14.0), "radio": (60.0, 14.0)}
_OTHER_SIZE = (54.0, 14.0)
_WORD = re.compile(r"[^\W_]+")
_LOOKS = {
    "Text Item": "text",
    "Display Item": "display",
    "Push Button": "button",
    "List Item": "list",
    "Check Box": "check",
    "Radio Group": "radio",
}
_FRACTION = {"Center": 0.5, "End": 1.0, "Right": 1.0, "Bottom": 1.0}
_DRAWN = {
    "Frame": "frame",
    "Rectangle": "rectangle",
    "Rounded Rectangle": "rectangle",
    "Line": "rectangle",
    "Image": "picture",
}


class Rect(NamedTuple):
    x: float
    y: float
    width: float = 0
    height: float = 0

    @property
    def area(self) -> float:
        return self.width * self.height

    def covers(self, x: float, y: float) -> bool:
        return self.x < x < self.x + self.width and self.y < y < self.y + self.height


class Text(Struct):
    """`across` and `down` say which point of the text lies at `x`, `y`: 0 its start, 1 its end."""

    text: str
    x: float
    y: float
    font: float
    across: float = 0
    down: float = 0
    item: str = ""  # The key of the item whose prompt it is.
    hidden: bool = False


class Control(Struct):
    item: str
    look: str
    rows: list[Rect]
    caption: str
    font: float
    hidden: bool
    read_only: bool
    required: bool
    has_lov: bool
    has_code: bool
    is_icon: bool


class Shape(Struct):
    look: str
    box: Rect
    title: str = ""


class Sheet(Struct):
    """A canvas, or one page of a tab canvas."""

    label: str = ""
    shapes: list[Shape] = []
    texts: list[Text] = []
    controls: list[Control] = []

    def extent(self) -> tuple[float, float]:
        boxes = [row for control in self.controls for row in control.rows]
        boxes += [shape.box for shape in self.shapes if shape.look == "frame"]
        boxes += [Rect(text.x, text.y, 0, text.font) for text in self.texts]
        right = max((box.x + box.width for box in boxes), default=0)
        return right, max((box.y + box.height for box in boxes), default=0)


class Layer(Struct):
    """A canvas in its window."""

    name: str
    kind: str  # content, stacked, tab, toolbar or sidebar.
    view: Rect
    sheets: dict[str, Sheet]  # By tab page; a canvas without tabs has one.
    shown: bool = True
    declared_visible: bool = True

    def centres(self) -> Iterator[tuple[float, float]]:
        top = self.view.y + (TAB_STRIP if self.kind == "tab" else 0)
        for control in next(iter(self.sheets.values())).controls:
            box = control.rows[0]
            if not control.hidden:
                yield self.view.x + box.x + box.width / 2, top + box.y + box.height / 2

    def overflows(self, sheet: Sheet) -> bool:
        right, bottom = sheet.extent()
        bottom += TAB_STRIP if self.kind == "tab" else 0
        return right > self.view.width or bottom > self.view.height

    @property
    def items(self) -> int:
        return len({each.item for sheet in self.sheets.values() for each in sheet.controls})


class Screen(Struct):
    name: str
    title: str
    width: float
    height: float
    layers: list[Layer]  # From back to front.
    has_window: bool

    @property
    def items(self) -> int:
        return sum(layer.items for layer in self.layers)


def draw_screens(module: Module) -> list[Screen]:
    """A screen for each window, and for each canvas whose window is unknown."""
    drawing = _Drawing(module)
    windows = {window.name: window for window in module.root.all("Window")}
    grouped: dict[str, list[Layer]] = {name: [] for name in windows}
    screens = []
    for canvas in module.root.all("Canvas"):
        layer = drawing.layers[canvas.name]
        window = canvas.property("WindowName").value
        if window == "" and len(windows) == 1:
            window = next(iter(windows))
        if not any(sheet.controls or sheet.texts for sheet in layer.sheets.values()):
            continue
        if window and window.upper() in windows:
            grouped[window.upper()].append(layer)
        else:
            layer.view = layer.view._replace(x=0, y=0)
            screens.append(_screen(canvas.name, "", [layer], "", has_window=False))
    for name, layers in grouped.items():
        title, primary = map(windows[name].get, ("Title", "PrimaryCanvas"))
        screens.append(_screen(name, title, layers, primary.upper(), has_window=True))
    return sorted(screens, key=lambda screen: (not screen.has_window, -screen.items))


def _screen(name: str, title: str, layers: list[Layer], primary: str, has_window: bool) -> Screen:
    contents = [layer for layer in layers if layer.kind == "content"]
    contents.sort(key=lambda layer: (layer.name != primary, -layer.items))
    stacked = [layer for layer in layers if layer.kind in ("stacked", "tab")]
    stacked.sort(key=lambda layer: -layer.view.area)
    bars = [layer for layer in layers if layer.kind in ("toolbar", "sidebar")]
    _make_room_for(bars, contents + stacked)
    _choose_shown(contents, stacked)
    ordered = [*contents, *stacked, *bars]
    width = max((layer.view.x + layer.view.width for layer in ordered), default=0)
    height = max((layer.view.y + layer.view.height for layer in ordered), default=0)
    for layer in (*contents, *bars):
        across = layer.view.width if layer.kind == "sidebar" else width - layer.view.x
        down = layer.view.height if layer.kind == "toolbar" else height - layer.view.y
        layer.view = layer.view._replace(width=across, height=down)
    return Screen(name, title, width, height, ordered, has_window)


def _make_room_for(bars: list[Layer], others: list[Layer]) -> None:
    left = top = 0.0
    for bar in sorted(bars, key=lambda bar: bar.kind != "toolbar"):
        bar.view = bar.view._replace(x=left, y=top)
        top += bar.view.height if bar.kind == "toolbar" else 0
        left += bar.view.width if bar.kind == "sidebar" else 0
    for layer in others:
        layer.view = layer.view._replace(x=layer.view.x + left, y=layer.view.y + top)


def _choose_shown(contents: list[Layer], stacked: list[Layer]) -> None:
    """One content canvas, and as many stacked ones as hide no item: the visible ones first."""
    for layer in contents[1:]:
        layer.shown = False
    centres = list(contents[0].centres()) if contents else []
    shown: list[Layer] = []
    for layer in sorted(stacked, key=lambda layer: not layer.declared_visible):
        own = list(layer.centres())
        in_front = [each for each in shown if each.view.area < layer.view.area]
        is_hidden = any(each.view.covers(*centre) for each in in_front for centre in own)
        layer.shown = not is_hidden and not any(layer.view.covers(*each) for each in centres)
        if layer.shown:
            centres += own
            shown.append(layer)


class _Drawing:
    def __init__(self, module: Module) -> None:
        self._unit = module.points_per_unit
        canvases = module.root.all("Canvas")
        self.layers = {canvas.name: self._layer(canvas) for canvas in canvases}
        for block in module.root.all("Block"):
            for item in block.all("Item"):
                if sheet := self._sheet_of(item):
                    self._add_item(sheet, block, item)
        for canvas in canvases:
            self._place(canvas, self.layers[canvas.name])

    def _length(self, each: FormsObject, name: str, axis: int) -> float:
        points = (each.number(name) or 0) * self._unit[axis]
        return max(-_MAX_POINTS, min(points, _MAX_POINTS))

    def _box(self, each: FormsObject, prefix: str = "") -> Rect:
        names = ("XPosition", "YPosition", "Width", "Height")
        return Rect(*(self._length(each, prefix + name, n % 2) for n, name in enumerate(names)))

    def _layer(self, canvas: FormsObject) -> Layer:
        pages = canvas.all("TabPage")
        sheets = {page.name: self._sheet(page, page.get("Label") or page.name) for page in pages}
        kind = {
            "Stacked": "stacked",
            "Tab": "stacked",
            "Horizontal Toolbar": "toolbar",
            "Vertical Toolbar": "sidebar",
        }.get(canvas.get("CanvasType"), "content")
        return Layer(
            canvas.name,
            "tab" if pages else kind,
            Rect(0, 0),
            sheets or {"": self._sheet(canvas, "")},
            declared_visible=canvas.flag("Visible") is not False,
        )

    def _place(self, canvas: FormsObject, layer: Layer) -> None:
        rights, bottoms = zip(*(sheet.extent() for sheet in layer.sheets.values()))
        right, bottom = max(rights), max(bottoms) + (TAB_STRIP if layer.kind == "tab" else 0)
        size, view = self._box(canvas), self._box(canvas, "Viewport")
        if layer.kind in ("stacked", "tab"):
            layer.view = view._replace(
                width=_fitted(view.width or size.width, right),
                height=_fitted(view.height or size.height, bottom),
            )
        elif layer.kind == "content":
            layer.view = Rect(0, 0, max(right + 14, 200), max(bottom + 12, 40))
            if size.width <= 1.5 * layer.view.width:  # A canvas is often far larger than its use.
                layer.view = layer.view._replace(width=max(right + 2, size.width or right + 14))
        elif layer.kind == "toolbar":
            layer.view = Rect(0, 0, right + 4, max(size.height, bottom))
        else:
            layer.view = Rect(0, 0, max(size.width, right), bottom + 4)

    def _sheet(self, owner: FormsObject, label: str) -> Sheet:
        sheet = Sheet(label)
        for graphic in owner.walk("Graphics"):
            kind, box = graphic.get("GraphicsType"), self._box(graphic)
            segments = list(graphic.walk("TextSegment")) if kind != "Group" else []
            text = "".join(each.get("Text") for each in segments) or graphic.get("GraphicsText")
            if text.strip():
                font = _font(graphic, "GraphicsFontSize", *segments[:1])
                sheet.texts.append(_boilerplate(graphic, box, text.rstrip(), font))
            elif look := "frame" if graphic.get("FrameTitle") else _DRAWN.get(kind):
                sheet.shapes.append(Shape(look, _upright(box), graphic.get("FrameTitle")))
        return sheet

    def _sheet_of(self, item: FormsObject) -> Sheet | None:
        layer = self.layers.get(item.get("CanvasName").upper())
        if layer is None:
            return None
        return layer.sheets.get(item.get("TabPageName").upper() if layer.kind == "tab" else "")

    def _add_item(self, sheet: Sheet, block: FormsObject, item: FormsObject) -> None:
        key, buttons = f"{block.name}.{item.name}", item.all("RadioButton")
        look = "radio" if buttons else _LOOKS.get(item.assume("ItemType"), "area")
        is_hidden = item.flag("Visible") is False
        permissions = map(item.flag, ("InsertAllowed", "UpdateAllowed"))
        for each in buttons or [item]:
            rows = self._rows(block, item, each, look)
            control = Control(
                item=key,
                look=look,
                rows=rows,
                caption=_caption(each, look),
                font=_font(each, "FontSize"),
                hidden=is_hidden or each.flag("Visible") is False,
                read_only=item.flag("Enabled") is False or all(p is False for p in permissions),
                required=bool(item.flag("Required")),
                has_lov=bool(item.get("LovName")),
                has_code=bool(item.all("Trigger")),
                is_icon=look == "button" and bool(item.flag("Iconic")),
            )
            sheet.controls.append(control)
            sheet.texts += self._prompts(each, control)

    def _rows(
        self, block: FormsObject, item: FormsObject, drawn: FormsObject, look: str
    ) -> list[Rect]:
        box = self._box(drawn)
        width, height = _SIZE.get(look, _OTHER_SIZE)
        box = box._replace(width=box.width or width, height=box.height or height)
        count = item.number("ItemsDisplay") or block.number("RecordsDisplayCount") or 1
        is_across = block.get("RecordOrientation") == "Horizontal"
        gap = self._length(item, "DistanceBetweenRecords", 0 if is_across else 1)
        across, down = (box.width + gap, 0.0) if is_across else (0.0, box.height + gap)
        rows = range(max(1, min(int(count), MAX_ROWS)))
        return [box._replace(x=box.x + n * across, y=box.y + n * down) for n in rows]

    def _prompts(self, each: FormsObject, control: Control) -> Iterator[Text]:
        prompt, style = each.get("Prompt").rstrip(), each.get("PromptDisplayStyle")
        if not prompt or style == "Hidden":
            return
        edge = each.assume("PromptAttachmentEdge")
        is_beside = edge not in ("Top", "Bottom")
        along = _FRACTION.get(each.get("PromptAlign"), 0.0)
        apart = self._length(each, "PromptAttachmentOffset", 0 if is_beside else 1)
        shift = self._length(each, "PromptAlignOffset", 1 if is_beside else 0)
        shift *= -1 if along == 1 else 1
        font = _font(each, "PromptFontSize")
        for box in control.rows if style == "All Records" and is_beside else control.rows[:1]:
            x, y = box.x + along * box.width + shift, box.y + along * box.height + shift
            x, y, across, down = {
                "Top": (x, box.y - apart, along, 1.0),
                "Bottom": (x, box.y + box.height + apart, along, 0.0),
                "End": (box.x + box.width + apart, y, 0.0, along),
            }.get(edge, (box.x - apart, y, 1.0, along))
            yield Text(prompt, x, y, font, across, down, control.item, control.hidden)


def _fitted(declared: float, needed: float) -> float:
    return max(declared, needed + 1) if needed <= declared + _SLACK else declared or needed + _SLACK


def _font(each: FormsObject, name: str, segment: FormsObject | None = None) -> float:
    """Exports give sizes in hundredths of a point."""
    size = (segment.number("FontSize") if segment else None) or each.number(name) or 0
    size = size / 100 if size >= 100 else size
    return min(max(size, 5), 48) if size else _FONT


def _caption(each: FormsObject, look: str) -> str:
    if look == "area":
        return each.assume("ItemType")
    if look not in ("button", "check", "radio"):
        return ""
    label = each.get("Label").replace("&&", "\0").replace("&", "").replace("\0", "&")
    if look == "button" and each.flag("Iconic"):  # The export holds no icon: give its initials.
        words = _WORD.findall(label.partition(":")[0] or each.get("IconFilename") or each.name)
        return "".join(word[0] for word in words[:2]) if len(words) > 1 else "".join(words)[:2]
    return label if label or look != "button" else each.name


def _boilerplate(graphic: FormsObject, box: Rect, text: str, font: float) -> Text:
    """A text's position is that of its origin, which may be any corner or its middle."""
    origin = _FRACTION.get(graphic.get("HorizontalOrigin"), 0.0)
    down = _FRACTION.get(graphic.get("VerticalOrigin"), 0.0)
    across = _FRACTION.get(graphic.get("HorizontalJustification"), origin)
    return Text(text, box.x + (across - origin) * box.width, box.y, font, across, down)


def _upright(box: Rect) -> Rect:
    x, y = min(box.x, box.x + box.width), min(box.y, box.y + box.height)
    return Rect(x, y, abs(box.width), abs(box.height))
