"""A package's documents as a reader meets them: rows, code spans, links and anchors."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from assay.core.diagnostics import Diagnostic
from assay.forms.evidence import Evidence
from assay.forms.package.document import Document, iter_unfenced
from assay.forms.package.layout import MASTER
from assay.forms.package.markdown import heading_anchor
from assay.forms.package.state import Contents, State, contents_of

_CODE_SPAN = r"`[^`\n]+`|(?P<ticks>``+) .*? (?P=ticks)|<code>.*?</code>"
_SPANS = re.compile(rf"\\.|({_CODE_SPAN})")
_LINKS = re.compile(rf"\\.|{_CODE_SPAN}|\]\(([^)\s]*)\)")
_TARGET = re.compile(r'#+ <a id="([^"]+)"></a>')
_TARGETS = re.compile(rf'\\.|{_CODE_SPAN}|<a id="([^"]+)"></a>')
_HEADING = re.compile(r"#{1,6} (.*)")


class Finding(NamedTuple):
    kind: str  # Of the document.
    line: int
    cause: str


class Text:
    """One document."""

    def __init__(self, document: Document) -> None:
        self.document = document

    @cached_property
    def shown(self) -> dict[str, list[tuple[int, str]]]:
        """Each region's lines with their numbers, apart from fenced code and comments."""
        regions = {}
        for key, start, end in self.document.regions.values():
            lines = iter_unfenced(self.document.lines[start + 1 : end])
            regions[key] = list(_iter_uncommented((start + 2 + n, line) for n, line in lines))
        return regions

    def lines(self, key: str) -> list[tuple[int, str]]:
        return self.shown.get(key, [])

    def prose(self, key: str) -> str:
        return "".join(line for _, line in self.lines(key))

    def rows(self, key: str) -> list[tuple[int, str]]:
        return [(number, line.rstrip()) for number, line in self.lines(key) if line[0] == "|"]

    def line_of(self, key: str) -> int:
        region = self.document.regions.get(key)
        return region.start + 1 if region else 0

    def records(self, key: str) -> dict[str, str]:
        """The text from each heading with an anchor up to the next, by that anchor."""
        if key not in self.document.regions:
            return {}
        found = ((n - 1, _TARGET.match(line)) for n, line in self.lines(key) if "<a id" in line)
        starts = [(index, target[1]) for index, target in found if target]
        ends = [*(index for index, _ in starts[1:]), self.document.regions[key].end]
        lines = self.document.lines
        return {anchor: "".join(lines[start:end]) for (start, anchor), end in zip(starts, ends)}

    @cached_property
    def headings(self) -> list[str]:
        outside = (_HEADING.match(line.rstrip()) for _, line in self.document.iter_outside())
        return [heading[1] for heading in outside if heading]

    @cached_property
    def anchors(self) -> set[str]:
        lines = (line for lines in self.shown.values() for _, line in lines if "<a id" in line)
        explicit = {found[1] for line in lines for found in _TARGETS.findall(line)}
        return explicit | set(map(heading_anchor, self.headings))

    @cached_property
    def links(self) -> dict[str, int]:
        """Where generated links lead, each with the first line that has it."""
        first: dict[str, int] = {}
        for lines in reversed(self.shown.values()):
            for number, line in reversed(lines):
                if "](" in line:
                    first.update(dict.fromkeys(links_in(line), number))
        return first


def _iter_uncommented(lines: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    in_comment = False
    for number, line in lines:
        if in_comment or line.startswith("<!--"):
            in_comment = "-->" not in line
        else:
            yield number, line


def spans_in(markdown: str) -> set[str]:
    """The code spans, each with its backticks or tags."""
    return {found[0] for found in _SPANS.findall(markdown)}


def without_spans(markdown: str) -> str:
    return _SPANS.sub(" ", markdown)


def links_in(markdown: str) -> list[str]:
    return [found[1] for found in _LINKS.findall(markdown) if found[1]]


class Rendered:
    """The documents that are there, and what they must show."""

    def __init__(
        self,
        documents: Mapping[str, Document],
        names: Mapping[str, str],
        state: State,
        evidence: Evidence | None,
    ) -> None:
        self.texts = {kind: Text(document) for kind, document in documents.items()}
        self.master = self.texts[MASTER]
        self.names = names
        self.state = state
        self.evidence = evidence
        self.expected: Contents = contents_of(evidence) if evidence else state.contents

    def text(self, kind: str) -> Text:
        """A document; an empty one if it is missing."""
        return self.texts.get(kind) or Text(Document("", ""))

    def in_region(self, key: str, cause: str, kind: str = MASTER) -> Finding:
        return Finding(kind, self.text(kind).line_of(key), cause)

    def diagnostic(self, finding: Finding, code: str, remedy: str) -> Diagnostic:
        path = self.texts.get(finding.kind, self.master).document.path
        return Diagnostic(path, finding.line, code, finding.cause, remedy)
