"""What `verify` finds, and the record of which parts of the new report it has accounted for."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from assay.html.dom import Document, Element, Lines, Text, anchors
from assay.html.reissue.filling import Filling
from assay.html.reissue.flags import FLAG
from assay.html.reissue.lines import Line, comments_of
from assay.html.reissue.template import Issue

REBIND = "run `assay html rebind` again, or correct the values"
CHECK_SAME = "check it, and mark it keep if it is right"

# Each code, and the check that gives it.
FAILURES = {
    "wrong-value": "V1",
    "no-value": "V1",
    "stale-content": "V1",
    "frozen-changed": "V2",
    "structure-changed": "V3",
    "old-figure": "V4",
    "unbound-figure": "V6",
    "needs-review": "V6",
    "stale-prose": "prose",
    "stale-look": "prose",
    "wrong-period": "period",
}
WARNINGS = ("same-value", "old-figure-in-id", "side-file", "unchecked-edit", "fixed-wording")


class Finding(NamedTuple):
    check: str  # A value of `FAILURES`, or `warning`.
    code: str
    anchor: str  # A selector, in the template wherever the node has a place there.
    line: int  # In the new report; 0 for what is missing from it.
    cause: str
    remedy: str


class Verification(NamedTuple):
    failures: list[Finding]
    warnings: list[Finding]

    @property
    def ok(self) -> bool:
        return not self.failures


class Cover:
    """The parts of a document that bindings govern. What is left over is frozen."""

    def __init__(self) -> None:
        self.pieces: set[int] = set()  # Of text and comments, by where they start.
        self.attributes: set[tuple[Element, str]] = set()
        self.elements: set[Element] = set()  # With their tags, and whether they are there at all.

    def add(self, line: Line, attribute: str | None) -> None:
        if line.quote is None:
            self.pieces.update(run.piece.start for run in line.runs)
        else:
            self.attributes.add((line.element, str(attribute)))

    def free_text(self, element: Element) -> str:
        pieces = (p for child in element.children if isinstance(child, Text) for p in child.pieces)
        return " ".join("".join(p.data for p in pieces if p.start not in self.pieces).split())

    def free_comments(self, document: Document, element: Element) -> list[str]:
        comments = comments_of(document, element)
        return [" ".join(each.data.split()) for each in comments if each.start not in self.pieces]

    def free_attributes(self, element: Element) -> dict[str, str]:
        names = (name for name in element.attrs if (element, name) not in self.attributes)
        return {name: element.attrs[name] for name in names if name != FLAG}


def inert_content(document: Document, element: Element) -> str:
    """The source of a `template` element's content, which the tree leaves out."""
    inert = element in document.templates
    return document.source[element.inner_start : element.inner_end] if inert else ""


class Passage(NamedTuple):
    """Text under a binding that is still to be searched for old figures."""

    element: Element
    text: str
    supplied: bool  # It was written for this period, and not carried over.


class Audit:
    """`old` and `new` gain what the bindings cover in the template and in the new report."""

    def __init__(self, issue: Issue, filling: Filling) -> None:
        self.issue = issue
        self.filling = filling
        self.old, self.new = Cover(), Cover()
        self.passages: list[Passage] = []
        self.fresh: set[Element] = set()  # Resources that hold the file given for them.
        self._found: dict[Finding, None] = {}
        self._lines = Lines(issue.document)
        self._ours, self._theirs = anchors(issue.template.document), anchors(issue.document)

    def in_template(self, element: Element, code: str, cause: str, remedy: str) -> None:
        self._add(
            self._ours[element.index].selector,
            self.issue.partners[element.index],
            code,
            cause,
            remedy,
        )

    def in_report(self, element: Element, code: str, cause: str, remedy: str) -> None:
        original = self.issue.originals.get(element)
        anchor = self._ours[original.index] if original else self._theirs[element.index]
        self._add(anchor.selector, element, code, cause, remedy)

    def note_problems(self, element: Element, keys: Iterable[str | None]) -> None:
        """Values that are lacking or unusable, so that their place cannot be checked."""
        for problem in filter(None, (self.filling.problems.get(key or "") for key in keys)):
            self.in_template(element, "no-value", f"{problem.key} {problem.what}", problem.remedy)

    def search_later(self, element: Element, text: str, supplied: bool) -> None:
        self.passages.append(Passage(element, text, supplied))

    def _add(self, anchor: str, at: Element | None, code: str, cause: str, remedy: str) -> None:
        line = self._lines.at(at.start) if at else 0
        check = "warning" if code in WARNINGS else FAILURES[code]
        self._found[Finding(check, code, anchor, line, cause, remedy)] = None

    def result(self) -> Verification:
        found = sorted(self._found, key=lambda finding: finding.line)
        return Verification(
            [each for each in found if each.code in FAILURES],
            [each for each in found if each.code in WARNINGS],
        )
