"""Which parts of a line are values, and which are words that stay.

Only a caption stays unasked: the label of `Label: value`, or the words around a date. In prose the
figures are values and the words need a verdict of their own. Any other text is one value, whole.
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from assay.html.dom import Element
from assay.html.literals import Literal
from assay.html.reissue.lines import Line, has_content
from assay.html.reissue.splicing import changes, tokens
from assay.html.reissue.survey import Survey
from assay.html.structure import NEEDS_REVIEW, wording

_LABEL = re.compile(r"[^:：\d]{2,60}(?::\s+|：\s*)(?=\S)")
_ADDRESS = re.compile(r"https?://\S+")
_DIRECTION = re.compile(r"(?i)(?<![\w-])(?:up|down)(?: by| from| to)?(?: ?[-+$£€]{0,2}\d| ?$| on )")
_CALENDAR_KINDS = ("date", "year", "known-entity")
_MAX_CAPTION_CHARS = 200


class Hole(NamedTuple):
    start: int
    end: int
    element: Element


def literal_holes(survey: Survey, text: str, within: Hole) -> list[Hole]:
    part = text[within.start : within.end]
    literals = survey.page.detector.literals(part) if survey.page.is_data_shaped(part) else []
    in_address = {at for address in _ADDRESS.finditer(part) for at in range(*address.span())}
    return [_at(each, within) for each in literals if each.start not in in_address]


def _at(literal: Literal, within: Hole) -> Hole:
    return Hole(within.start + literal.start, within.start + literal.end, within.element)


def tells_direction(text: str) -> bool:
    """Whether words such as `rose` or `up` could turn false when a figure beside them changes."""
    return wording.is_finding(text) or bool(_DIRECTION.search(text))


def value_holes(survey: Survey, text: str, within: Hole, period: str | None) -> list[Hole]:
    """The values in a stretch of text that is not prose."""
    part, index = text[within.start : within.end], within.element.index
    doubtful = survey.classes[index] == NEEDS_REVIEW
    if doubtful or len(part) > _MAX_CAPTION_CHARS or part == period:
        return [within]
    if not wording.count_letters(part) or tells_direction(part):
        return [within]
    literals = survey.page.detector.literals(part)
    holes = [_at(literal, within) for literal in literals]
    dated = literals and all(literal.kind in _CALENDAR_KINDS for literal in literals)
    names_period = any(text[hole.start : hole.end] == period for hole in holes)
    if names_period or (dated and not wording.is_bare_figure(part)):
        return holes
    label = _LABEL.match(part)
    if label and not (literals and literals[0].start < label.end()):
        return [within._replace(start=within.start + label.end())]
    return [within]


def with_signs(text: str, holes: list[Hole]) -> list[Hole]:
    """Joins a bracket or sign that has an element of its own to the figure beside it."""
    joined: list[Hole] = []
    for hole in holes:
        last = joined[-1] if joined else None
        filled = [has_content(text[each.start : each.end]) for each in (last or hole, hole)]
        if last and not all(filled) and not text[last.end : hole.start].strip():
            joined[-1] = Hole(last.start, hole.end, (hole if filled[1] else last).element)
        else:
            joined.append(hole)
    return joined


def read_holes(words: Sequence[str], text: str) -> list[str] | None:
    """What stands between the fixed `words` in a text, or None if it is worded otherwise."""
    if len(words) == 1:
        return [] if text == words[0] else None
    start, end = len(words[0]), len(text) - len(words[-1])
    if not (text.startswith(words[0]) and text.endswith(words[-1])):
        return None
    found = []
    for word in words[1:-1]:
        at = text.find(word, start + 1, end)
        while at > 0 and _splits_number(text, at, word):
            at = text.find(word, at + 1, end)
        if at < 0 or not word:
            return None
        found.append(text[start:at])
        start = at + len(word)
    found.append(text[start:end])
    return found if all(each and each == each.strip() for each in found) else None


def _splits_number(text: str, at: int, word: str) -> bool:
    return word in (",", ".") and text[at - 1].isdigit() and text[at + 1 : at + 2].isdigit()


def words_around(text: str, holes: Sequence[Hole | Literal]) -> list[str]:
    starts, ends = [0, *(hole.end for hole in holes)], [*(hole.start for hole in holes), len(text)]
    return [text[start:end] for start, end in zip(starts, ends)]


def with_differences(line: Line, holes: list[Hole], other: str, fixed: set[Element]) -> list[Hole]:
    """The holes, and the words that read otherwise in the other period. A `fixed` hole stays."""
    ranges = sorted([*(hole[:2] for hole in holes), *_differences(line.text, other)])
    merged: list[list[int]] = []
    for start, end in ranges:
        if merged and start <= merged[-1][1]:
            merged[-1][1] = max(merged[-1][1], end)
        else:
            merged.append([start, end])
    found = []
    segments = list(line.segments())
    starts, ends = [each[1] for each in segments], [each[2] for each in segments]
    for start, end in merged:
        inside = holes[bisect_left(holes, (start,)) : bisect_left(holes, (end,))]
        if any(hole.element in fixed for hole in inside):
            found += inside
        else:
            touched = segments[bisect_right(ends, start) : bisect_left(starts, end)]
            found += [Hole(max(start, s[1]), min(end, s[2]), s[0]) for s in touched]
    return found


def _differences(text: str, other: str) -> Iterator[tuple[int, int]]:
    """Words only added or only dropped take a neighbour along, so that no value is empty."""
    ours = tokens(text)
    offsets = [0, *accumulate(map(len, ours))]
    for start, end, other_start, other_end in changes(ours, tokens(other)):
        if start == end or other_start == other_end:
            start, end = (max(start - 2, 0), end) if start else (0, min(end + 2, len(ours)))
        while start > 0 and (start == end or ours[start].isspace()):
            start -= 1
        while end < len(ours) and ours[end - 1].isspace():
            end += 1
        yield offsets[start], offsets[end]
