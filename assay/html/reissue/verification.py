"""Judges a new report from the files alone: the template, the plan, the values and the report.

The `check_` modules settle the bound places and look for old figures. All else must be the
template's (V2, V3), and hold no figure that has no binding (V6).
"""

from __future__ import annotations

import re
from collections.abc import Container, Iterator, Mapping

from assay.html.dom import Document, Element
from assay.html.literals import Detector
from assay.html.reissue.audit import Audit, Cover, Verification, inert_content
from assay.html.reissue.check_looks import check_looks
from assay.html.reissue.check_old import OldFigureSearch
from assay.html.reissue.check_periods import check_periods
from assay.html.reissue.check_rows import check_group
from assay.html.reissue.check_values import ValueCheck
from assay.html.reissue.filling import Filling
from assay.html.reissue.flags import FLAG
from assay.html.reissue.lines import squeezed
from assay.html.reissue.naming import shortened
from assay.html.reissue.template import Issue, Template
from assay.html.structure import HiddenData, comment_text
from assay.html.structure.page import CODE

_UNDO = "restore it, or change the template and bind it again"
_LOADING = ("src", "data", "poster", "background", "srcset")
_LOADED_BY_CSS = re.compile(
    r"""(?:url\(|@import\s+(?=["']))\s*["']?(?!data:)([^#"')\s][^"')]{0,300})"""
)


def verify_issue(
    template: Template, filling: Filling, contents: Mapping[str, str], report: Document
) -> Verification:
    issue = Issue(template, report, {key: len(rows) for key, rows in filling.rows.items()})
    audit = Audit(issue, filling)
    ValueCheck(audit).run(contents)
    for group in template.plan.groups:
        check_group(audit, group)
    check_looks(audit)
    check_periods(audit)
    _check_frozen(audit)
    detector = Detector(template.plan.entities)
    covered = {*filter(None, map(issue.element, template.plan.bindings)), *audit.new.elements}
    for element, text in unbound_figures(report, audit.new, covered, detector):
        cause = f"{shortened(text)!r} has the shape of data, and no binding"
        audit.in_report(element, "unbound-figure", cause, "bind the template again, or remove it")
    OldFigureSearch(audit).run()
    undecided = set(map(issue.element, filling.doubts))  # These are named already.
    for element in report.elements:
        if FLAG in element.attrs and element not in undecided:
            cause = "it is flagged as needing review"
            audit.in_report(element, "needs-review", cause, "decide it, and rebind")
        for address in _side_files(element):
            cause = f"it loads {shortened(address)}, which was not checked"
            audit.in_report(element, "side-file", cause, "see that it is this period's")
    return audit.result()


def _check_frozen(audit: Audit) -> None:
    issue = audit.issue
    template, report = issue.template.document, issue.document
    if template.doctype != report.doctype:
        audit.in_template(template.root, "frozen-changed", "the doctype has changed", _UNDO)
    for old, new in zip(template.elements, issue.partners):
        if old in audit.old.elements:
            continue
        if new is None:
            if old.parent and issue.partners[old.parent.index]:
                audit.in_template(old, "structure-changed", f"this {old.tag} is gone", _UNDO)
            continue
        for cause in _differences(audit, old, new):
            audit.in_template(old, "frozen-changed", cause, _UNDO)
    for new in report.elements:
        known = new in issue.originals or new in audit.new.elements
        if not known and new.parent in issue.originals:
            audit.in_report(new, "structure-changed", f"this {new.tag} is new", _UNDO)


def _differences(audit: Audit, old: Element, new: Element) -> Iterator[str]:
    template, report = audit.issue.template.document, audit.issue.document
    before, after = audit.old.free_text(old), audit.new.free_text(new)
    if before != after:
        start = max(next((n for n, (a, b) in enumerate(zip(before, after)) if a != b), 0) - 30, 0)
        yield f"{shortened(before[start:])!r} has become {shortened(after[start:])!r}"
    if old.attrs or new.attrs:
        ours, theirs = audit.old.free_attributes(old), audit.new.free_attributes(new)
        for name in {**ours, **theirs}:
            # An element that the parser made has its attributes from another's tag.
            if ours.get(name) != theirs.get(name) and not (old.implied and new.implied):
                yield f"its {name} has changed"
    if audit.old.free_comments(template, old) != audit.new.free_comments(report, new):
        yield "its comments have changed"
    if squeezed(inert_content(template, old)) != squeezed(inert_content(report, new)):
        yield "its content has changed"


def unbound_figures(
    document: Document, cover: Cover, covered: Container[Element], detector: Detector
) -> Iterator[tuple[Element, str]]:
    """Data-shaped text, attributes and comments outside `cover` and the `covered` elements."""
    hidden = HiddenData(detector)
    for element in document.elements:
        if element in covered:
            continue
        texts = [comment_text(c) for c in cover.free_comments(document, element) if c[:1] != "?"]
        texts += [] if element.tag in CODE else [cover.free_text(element)]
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
