"""A part's routines, with a digest by which copies are found."""

from __future__ import annotations

import hashlib
from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from assay.forms.estate.records import Routine
from assay.forms.evidence import Locator, Unit
from assay.forms.plsql.lexer import Tokens, is_string

MIN_COPY_TOKENS = 40  # Shorter texts are alike by chance, or by the idiom of Forms.


def line_count(text: str) -> int:
    return text.strip().count("\n") + 1 if text.strip() else 0


def iter_routines(unit: Unit) -> Iterator[Routine]:
    """The unit if it can be run, or else the members of its package."""
    if unit.kind in ("package_spec", "query", "formula"):
        return
    # What is subclassed is shared by design, and no copy.
    tokens = Tokens("" if unit.inherited_from else unit.text)
    if not unit.routines:
        digest = _digest(tokens, 0, tokens.count, unit.name)
        note = f"its name resembles {unit.resembles}" if unit.resembles else ""
        lines = line_count(unit.text)
        yield Routine(unit.key, unit.name, unit.kind, unit.locator, lines, digest, note)
    for member in unit.routines:
        start = bisect_left(_Lines(tokens), member.line)
        end = bisect_right(_Lines(tokens), member.end_line)
        yield Routine(
            member.key,
            f"{unit.name}.{member.name}",
            member.kind,
            Locator(unit.locator.path, unit.key, member.line, member.key),
            member.end_line - member.line + 1,
            _digest(tokens, start, end, member.name),
        )


class _Lines:
    """The line of each token, worked out only for those that a search looks at."""

    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens

    def __len__(self) -> int:
        return self._tokens.count

    def __getitem__(self, index: int) -> int:
        return self._tokens.line(index)


def _digest(tokens: Tokens, start: int, end: int, name: str) -> str:
    if end - start < MIN_COPY_TOKENS:
        return ""
    pairs = zip(tokens.keys[start:end], tokens.raw[start:end])
    text = "\0".join(raw if is_string(key) else key for key, raw in pairs if key != name)
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()[:16]
