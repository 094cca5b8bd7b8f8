"""A part's routines, with the fingerprints by which copies are found."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from assay.forms.estate.copies import fingerprints
from assay.forms.estate.facts.reading import Lines
from assay.forms.estate.records import Routine
from assay.forms.evidence import Locator, Unit
from assay.forms.plsql.lexer import Tokens, is_string


def line_count(text: str) -> int:
    return text.strip().count("\n") + 1 if text.strip() else 0


def iter_routines(unit: Unit) -> Iterator[Routine]:
    """The unit if it can be run, or else the members of its package."""
    if unit.kind in ("package_spec", "query", "formula"):
        return
    # What is subclassed is shared by design, and no copy.
    tokens = Tokens("" if unit.inherited_from else unit.text)
    if not unit.routines:
        prints = _prints(tokens, 0, tokens.count, unit.name)
        note = f"its name resembles {unit.resembles}" if unit.resembles else ""
        lines = line_count(unit.text)
        yield Routine(unit.key, unit.name, unit.kind, unit.locator, lines, *prints, note)
    for member in unit.routines:
        start = bisect_left(Lines(tokens), member.line)
        end = bisect_right(Lines(tokens), member.end_line)
        yield Routine(
            member.key,
            f"{unit.name}.{member.name}",
            member.kind,
            Locator(unit.locator.path, unit.key, member.line, member.key),
            member.end_line - member.line + 1,
            *_prints(tokens, start, end, member.name),
        )


def _prints(tokens: Tokens, start: int, end: int, name: str) -> tuple[str, bytes]:
    pairs = zip(tokens.keys[start:end], tokens.raw[start:end])
    return fingerprints([raw if is_string(key) else key for key, raw in pairs if key != name])
