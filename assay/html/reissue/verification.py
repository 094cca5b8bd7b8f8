"""Judges a new report from the files alone: the template, the plan, the values and the report.

`check_values` settles the bound places. All else must be the template's (V2, V3), hold no figure
that has no binding (V6), and like the bound places hold no old one (V4).
"""

from __future__ import annotations

import re
from collections.abc import Container, Iterator, Mapping
from urllib.parse import unquote

from assay.html.dom import HTML, Comment, Document, Element, Text
from assay.html.literals import Detector
from assay.html.reissue import resources
from assay.html.reissue.check_values import ValueCheck
from assay.html.reissue.filling import Filling
from assay.html.reissue.findings import Cover, Findings, Verification
from assay.html.reissue.flags import FLAG
from assay.html.reissue.lines import squeezed
from assay.html.reissue.naming import shortened
from assay.html.reissue.plan import PERIOD, keyed_columns, slots, text_of
from assay.html.reissue.rebinding import PERIOD_ATTRIBUTES
from assay.html.reissue.staleness import IN_LIBRARY, IN_TEXT, OldFigures
from assay.html.reissue.template import Issue, Template
from assay.html.structure import HiddenData, comment_text
from assay.html.structure.hidden import may_hold_data
from assay.html.structure.page import CODE

_UNDO = "restore it, or change the template and bind it again"
_NAMING = ("id", "name", "for", "headers", "aria-labelledby", "aria-controls", "contextref")
_LOADING = ("src", "data", "poster", "background", "srcset")
_LOADED_BY_CSS = re.compile(
    r"""(?:url\(|@import\s+(?=["']))\s*["']?(?!data:)([^#"')\s][^"')]{0,300})"""
)
_ENCODED = re.compile(r"[A-Za-z0-9+/=]{100,}")
_LIBRARY_CHARS = 20_000  # Kept code this long is full of numbers of its own.


def verify_issue(
    template: Template, filling: Filling, contents: Mapping[str, str], report: Document
) -> Verification:
    issue = Issue(template, report, {key: len(rows) for key, rows in filling.rows.items()})
    findings = Findings(issue)
    bound = ValueCheck(issue, filling, findings)
    bound.run(contents)
    _check_frozen(issue, bound, findings)
    detector = Detector(template.plan.entities)
    covered = {*filter(None, map(issue.element, template.plan.bindings)), *bound.new.elements}
    for element, text in unbound_figures(report, bound.new, covered, detector):
        cause = f"{shortened(text)!r} has the shape of data, and no binding"
        findings.in_report(
            element, "unbound-figure", cause, "bind the template again, or remove it"
        )
    _OldFigureSearch(issue, filling, bound, findings).run()
    for element in report.elements:
        if FLAG in element.attrs:
            cause = "it is flagged as needing review"
            findings.in_report(element, "needs-review", cause, "decide it, and rebind")
        for address in _side_files(element):
            cause = f"it loads {shortened(address)}, which was not checked"
            findings.in_report(element, "side-file", cause, "see that it is this period's")
    return findings.result()


def _free_text(element: Element, cover: Cover) -> str:
    texts = (child for child in element.children if isinstance(child, Text))
    pieces = (piece for text in texts for piece in text.pieces if piece.start not in cover.pieces)
    return " ".join("".join(piece.data for piece in pieces).split())


def _free_comments(document: Document, element: Element, cover: Cover) -> list[str]:
    comments = [child for child in element.children if isinstance(child, Comment)]
    comments += document.outer_comments if element is document.root else []
    return [" ".join(each.data.split()) for each in comments if each.start not in cover.pieces]


def _free_attributes(element: Element, cover: Cover) -> dict[str, str]:
    return {
        name: value
        for name, value in element.attrs.items()
        if (element, name) not in cover.attributes and name != FLAG
    }


def _inert_content(document: Document, element: Element) -> str:
    """The source of a `template`, which the tree leaves out."""
    inert = element in document.templates
    return document.source[element.inner_start : element.inner_end] if inert else ""


def _check_frozen(issue: Issue, bound: ValueCheck, findings: Findings) -> None:
    template, report = issue.template.document, issue.document
    if template.doctype != report.doctype:
        findings.in_template(template.root, "frozen-changed", "the doctype has changed", _UNDO)
    for old, new in zip(template.elements, issue.partners):
        if old in bound.old.elements:
            continue
        if new is None:
            if old.parent and issue.partners[old.parent.index]:
                findings.in_template(old, "structure-changed", f"this {old.tag} is gone", _UNDO)
            continue
        for cause in _differences(issue, old, new, bound):
            findings.in_template(old, "frozen-changed", cause, _UNDO)
    for new in report.elements:
        known = new in findings.originals or new in bound.new.elements
        if not known and new.parent in findings.originals:
            findings.in_report(new, "structure-changed", f"this {new.tag} is new", _UNDO)


def _differences(issue: Issue, old: Element, new: Element, bound: ValueCheck) -> Iterator[str]:
    template, report = issue.template.document, issue.document
    before, after = _free_text(old, bound.old), _free_text(new, bound.new)
    if before != after:
        start = max(next((n for n, (a, b) in enumerate(zip(before, after)) if a != b), 0) - 30, 0)
        yield f"{shortened(before[start:])!r} has become {shortened(after[start:])!r}"
    if old.attrs or new.attrs:
        ours, theirs = _free_attributes(old, bound.old), _free_attributes(new, bound.new)
        for name in {**ours, **theirs}:
            # An element that the parser made has its attributes from another's tag.
            if ours.get(name) != theirs.get(name) and not (old.implied and new.implied):
                yield f"its {name} has changed"
    if _free_comments(template, old, bound.old) != _free_comments(report, new, bound.new):
        yield "its comments have changed"
    if squeezed(_inert_content(template, old)) != squeezed(_inert_content(report, new)):
        yield "its content has changed"


def unbound_figures(
    document: Document, cover: Cover, covered: Container[Element], detector: Detector
) -> Iterator[tuple[Element, str]]:
    """Data-shaped text, attributes and comments outside `cover` and the `covered` elements."""
    hidden = HiddenData(detector)
    for element in document.elements:
        if element in covered:
            continue
        texts = [comment_text(c) for c in _free_comments(document, element, cover) if c[:1] != "?"]
        texts += [] if element.tag in CODE else [_free_text(element, cover)]
        found = [text for text in texts if text and detector.is_data_shaped(text)]
        names = hidden.attributes(element) if element.attrs else ()
        found += [element.attrs[name] for name in names if (element, name) not in cover.attributes]
        yield from ((element, text) for text in found)


def _side_files(element: Element) -> list[str]:
    attrs = element.attrs
    loads_link = element.tag == "link" and "stylesheet" in attrs.get("rel", "").lower()
    names = [*_LOADING, *(("href", "xlink:href") if loads_link or element.tag == "image" else ())]
    found = [attrs[name].strip() for name in names if name in attrs]
    styles = element.own_text if element.tag == "style" else attrs.get("style", "")
    found += _LOADED_BY_CSS.findall(styles) if "url(" in styles or "@import" in styles else []
    return [
        each for each in found if each and not each.lower().startswith(("data:", "#", "about:"))
    ]


class _OldFigureSearch:
    def __init__(
        self, issue: Issue, filling: Filling, bound: ValueCheck, findings: Findings
    ) -> None:
        self._report = issue.document
        self._bound = bound
        self._findings = findings
        self._old = OldFigures(filling.plan.entities, filling.plan.habits.decimal)
        self._old.learn(_changes(filling), filling.values.allow)

    def run(self) -> None:
        for element, text, supplied in self._bound.passages:
            self._search(element, "it", text, IN_TEXT, supplied)
        fresh: set[Element | None] = set()
        for element in self._report.elements:
            if element in self._bound.fresh or element.parent in fresh:
                fresh.add(element)
            self._search_element(element, element in fresh)

    def _search_element(self, element: Element, supplied: bool) -> None:
        cover, original = self._bound.new, self._findings.originals.get(element)
        text = _free_text(element, cover) or _inert_content(self._report, element)
        unchanged = original is not None and original.own_text == element.own_text
        holds_data = element in cover.elements and len(text) < _LIBRARY_CHARS
        is_code = element.tag == "style" or (element.tag in CODE and not holds_data)
        where = f"its {element.tag}" if element.tag in CODE else "its text"
        self._search(
            element, where, text, IN_LIBRARY if is_code and unchanged else IN_TEXT, supplied
        )
        for comment in _free_comments(self._report, element, cover):
            digits = IN_TEXT if comment_text(comment) == comment else IN_LIBRARY
            self._search(element, "a comment", comment, digits, supplied)
        for name, value in element.attrs.items():
            holds_resource = (
                name == resources.holding_attribute(element) if len(value) > 20 else False
            )
            if (element, name) in cover.attributes and not holds_resource:
                continue
            if name in _NAMING or (name == "href" and value[:1] == "#"):
                self._search_name(element, name, value)
            elif name not in PERIOD_ATTRIBUTES:
                self._search_attribute(element, name, value, original, supplied)

    def _search_attribute(
        self, element: Element, name: str, value: str, original: Element | None, supplied: bool
    ) -> None:
        if value.lstrip()[:5].lower() == "data:":
            data, ending = resources.as_file(element, name, value) or (b"", "")
            value = data.decode("utf-8", "replace") if ending in ("svg", "html", "bin") else ""
            value = re.sub(r"<[^<>]*>", " ; ", value) if "\0" not in value else ""
        elif name in ("href", "src"):
            value = unquote(value)
        elif not may_hold_data(name):
            edited = original is not None and original.attrs.get(name) != value
            if element.namespace == HTML:
                self._search(
                    element, f"its {name}", value, IN_TEXT if edited else IN_LIBRARY, supplied
                )
            return
        self._search(element, f"its {name}", value, IN_TEXT, supplied)

    def _search_name(self, element: Element, name: str, value: str) -> None:
        for hit in self._old.find(
            re.sub(r"(?<=[^\W\d])-|-(?=[^\W\d])", " ", unquote(value)) + " ; " + value
        )[:1]:
            cause = f"its {name} holds {hit.found!r}, from last period's {hit.origin.key}"
            remedy = "ids are never rewritten, so give it a lasting one in the template"
            self._findings.in_report(element, "old-figure-in-id", cause, remedy)

    def _search(self, element: Element, where: str, text: str, digits: int, supplied: bool) -> None:
        for found, figure, (key, old) in (
            self._old.find(_ENCODED.sub(" ", text), digits) if text else ()
        ):
            if not (supplied and figure in self._old.vouched):
                cause = f"{where} holds {found!r}; last period's {key} was {shortened(old, 40)!r}"
                remedy = "replace it, or list it under `allow` in the values if it is meant"
                self._findings.in_report(element, "old-figure", cause, remedy)


def _changes(filling: Filling) -> Iterator[tuple[str, list[str], list[str]]]:
    """Each key or column, with its old texts and its new ones."""
    plan = filling.plan
    if plan.period.label and filling.label:
        yield PERIOD, [plan.period.label], [filling.label]
    for filled in filling.fields:
        news = {slot.key: slot.text for slot in slots(filled.parts)}
        for slot in slots(filled.field.wanted):
            # A passage that was rewritten may have dropped the slot, or spelled its figure out.
            yield slot.key, [slot.text], [news.get(slot.key) or text_of(filled.parts)]
    for group in plan.groups:
        for at, column in keyed_columns(group):
            news_in_rows = [row[at] for row in filling.rows[group.key]]
            yield f"{group.key}.{column}", [row[at] for row in group.rows], news_in_rows
