"""Approximate matching: the static chains nearest to a trail, by weighted global alignment.

The prefilter, weights, ties and score are those of BrInfo's own extractor, so results compare.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from assay.traces.chains.meta import Chain, Function
from assay.traces.log.sites import Trail
from assay.traces.records import ApproxMatch, Diff

MAX_ALIGNED = 2000  # Conditions of a compressed trail. Only a loop with no head makes more.
CANDIDATES = 20
_WEIGHTS = {"LOOP": 2.0, "CASE": 0.5, "DEFAULT": 0.5}
_EQUAL, _FLIPPED, _OTHER, _GAP = 2.0, -0.5, -1.0, -0.75


class _Element(NamedTuple):
    sid: str
    value: bool
    weight: float


class _Static(NamedTuple):
    function: Function
    chain: Chain
    elements: list[_Element]
    sids: frozenset[str]
    weight: float


def nearest(
    trail: Trail, functions: Sequence[Function], top: int, threshold: float
) -> list[ApproxMatch]:
    """The `top` chains that score at least `threshold`, best first."""
    run = [_element(cond.kind, cond.norm, cond.step[1]) for cond in trail]
    weight = _weight(run)
    matches = [
        _match(run, static, threshold)
        for static in _candidates(tuple(functions), frozenset([element.sid for element in run]))
        if _may_reach(threshold, _best_alignment(weight, static.weight))
    ]
    return sorted(filter(None, matches), key=lambda match: -match.score)[:top]


def compare(trail: Trail, function: Function, chain: Chain) -> ApproxMatch | None:
    """How a trail differs from one chain, whatever the score."""
    run = [_element(cond.kind, cond.norm, cond.step[1]) for cond in trail]
    return _match(run, _static(function, chain), 0.0)


@lru_cache(maxsize=4096)
def _element(kind: str, norm: str, value: bool) -> _Element:
    return _Element(f"{kind}\t{norm}", value, _WEIGHTS.get(kind, 1.0))


def _weight(elements: list[_Element]) -> float:
    return sum([element.weight for element in elements])


def _static(function: Function, chain: Chain) -> _Static:
    pairs = zip(chain.conditions, chain.steps)
    elements = [_element(condition.kind, condition.cond_norm, step[1]) for condition, step in pairs]
    return _Static(function, chain, elements, frozenset(e.sid for e in elements), _weight(elements))


@lru_cache(maxsize=8)
def _statics(functions: tuple[Function, ...]) -> list[_Static]:
    return [_static(function, chain) for function in functions for chain in function.chains]


@lru_cache(maxsize=128)
def _candidates(functions: tuple[Function, ...], sids: frozenset[str]) -> list[_Static]:
    """The chains whose sets of sids have the highest Jaccard similarity to `sids`."""
    ranked = sorted(
        _statics(functions), key=lambda s: -len(sids & s.sids) / (len(sids | s.sids) or 1)
    )
    return ranked[:CANDIDATES]


def _best_alignment(one: float, other: float) -> float:
    """What sides of these weights can reach: the lighter all equal, the rest of the other gaps."""
    lighter = min(one, other)
    return max(0.0, 1 + _GAP * abs(one - other) / (_EQUAL * lighter)) if lighter else 0.0


def _may_reach(threshold: float, aligned: float) -> bool:
    return 0.7 * aligned + 0.3001 >= threshold


def _match(run: list[_Element], candidate: _Static, threshold: float) -> ApproxMatch | None:
    function, chain, static, _, weight = candidate
    totals = _align(run, static)
    lighter = min(_weight(run), weight)
    aligned = min(1.0, max(0.0, totals[-1][-1] / (_EQUAL * lighter))) if lighter else 0.0
    if not _may_reach(threshold, aligned):
        return None
    shorter = min(len(run), len(static))
    lcp = next((at for at in range(shorter) if run[at] != static[at]), shorter)
    lcs = _common_length(run, static)
    score = round(0.7 * aligned + 0.2 * (lcp / (shorter or 1)) + 0.1 * (lcs / (shorter or 1)), 4)
    if score < threshold:
        return None
    diffs = _diffs(run, static, totals)
    return ApproxMatch(function.source, chain.position, score, lcp, lcs, diffs, chain.id)


def _pair(one: _Element, other: _Element) -> float:
    if one.sid != other.sid:
        return _OTHER * (one.weight + other.weight) / 2
    return (_EQUAL if one.value == other.value else _FLIPPED) * one.weight


def _align(run: list[_Element], static: list[_Element]) -> list[list[float]]:
    """The best total for each pair of prefixes. Sums of eighths are exact, so ties are too."""
    gaps = [_GAP * element.weight for element in static]
    pairs = {one: [_pair(one, other) for other in static] for one in set(run)}
    row = [0.0]
    for gap in gaps:
        row.append(row[-1] + gap)
    totals = [row]
    for one in run:
        above, dropped = row, _GAP * one.weight
        best = above[0] + dropped
        row = [best]
        for diagonal, up, pair, gap in zip(above, above[1:], pairs[one], gaps):
            best = max(diagonal + pair, up + dropped, best + gap)
            row.append(best)
        totals.append(row)
    return totals


def _diffs(run: list[_Element], static: list[_Element], totals: list[list[float]]) -> list[Diff]:
    diffs = []
    i, j = len(run), len(static)
    while i or j:
        if i and j and totals[i][j] == totals[i - 1][j - 1] + _pair(run[i - 1], static[j - 1]):
            i, j = i - 1, j - 1
            if run[i].sid != static[j].sid:
                diffs.append(Diff("subst", i, j))
            else:
                diffs.append(Diff("keep" if run[i] == static[j] else "flip", i, j))
        elif i and totals[i][j] == totals[i - 1][j] + _GAP * run[i - 1].weight:
            i -= 1
            diffs.append(Diff("del", run_idx=i))
        else:
            j -= 1
            diffs.append(Diff("ins", st_idx=j))
    return diffs[::-1]


def _common_length(run: list[_Element], static: list[_Element]) -> int:
    row = [0] * (len(static) + 1)
    for one in run:
        above, row = row, [0]
        for diagonal, up, other in zip(above, above[1:], static):
            row.append(diagonal + 1 if one == other else max(up, row[-1]))
    return row[-1]
