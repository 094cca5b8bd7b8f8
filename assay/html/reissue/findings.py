"""What `verify` finds, and the record of which parts of the new report it has accounted for."""

from __future__ import annotations

from typing import NamedTuple

from assay.core.diagnostics import Diagnostic
from assay.html.dom import Element, Lines, anchors
from assay.html.reissue.lines import Line
from assay.html.reissue.template import Issue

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

    def diagnostic(self, file: str) -> Diagnostic:
        cause = f"{self.check} at {self.anchor}: {self.cause}"
        return Diagnostic(file, self.line, self.code, cause, self.remedy)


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


class Findings:
    def __init__(self, issue: Issue) -> None:
        self._found: dict[Finding, None] = {}
        self._lines = Lines(issue.document)
        self._ours, self._theirs = anchors(issue.template.document), anchors(issue.document)
        self._partners = issue.partners
        elements = issue.template.document.elements
        self.originals = {new: old for old, new in zip(elements, issue.partners) if new}

    def in_template(self, element: Element, code: str, cause: str, remedy: str) -> None:
        self._add(
            self._ours[element.index].selector, self._partners[element.index], code, cause, remedy
        )

    def in_report(self, element: Element, code: str, cause: str, remedy: str) -> None:
        original = self.originals.get(element)
        anchor = self._ours[original.index] if original else self._theirs[element.index]
        self._add(anchor.selector, element, code, cause, remedy)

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
