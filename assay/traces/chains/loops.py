"""Loop compression: of each loop, keep the head and the first pass, and drop the exit."""

from __future__ import annotations

from array import array

from assay.traces.log.sites import Cond, Trail


def compress(trail: Trail) -> list[Cond]:
    """The trail with every loop cut to its first pass, in linear time.

    A loop's heads are the `LOOP` events of one hash, up to the nearest false. A loop that has no
    false was left by `break`, `return` or `throw`, or is a range-for. Its last pass is then taken
    to go on for as long as the lines are those of the earlier passes.
    """
    next_head = _next_heads(trail)
    if next_head is None:
        return list(trail)
    earlier: array[int] | None = None
    kept = []
    pending = [(0, len(trail))]
    while pending:
        at, stop = pending.pop()
        while at < stop:
            cond = trail[at]
            kept.append(cond)
            second = next_head[at]
            if not cond.val or not 0 < second < stop:
                at += 1
                continue
            last = second
            while trail[last].val and 0 < next_head[last] < stop:
                last = next_head[last]
            after = last + 1
            if trail[last].val and after < stop:
                earlier = earlier or _earlier_on_line(trail)
                while after < stop and earlier[after] >= at:
                    after += 1
            pending.append((after, stop))
            at, stop = at + 1, second
    return kept


def _next_heads(trail: Trail) -> array[int] | None:
    """For each `LOOP`, the index of the next with its hash, or 0. None if no head comes twice."""
    following = array("i", [0]) * len(trail)
    latest: dict[str, int] = {}
    repeats = False
    for at, cond in enumerate(trail):
        if cond.kind == "LOOP":
            if cond.hash in latest:
                following[latest[cond.hash]] = at
                repeats = True
            latest[cond.hash] = at
    return following if repeats else None


def _earlier_on_line(trail: Trail) -> array[int]:
    """For each event, the index of the last one before it on its line, or -1."""
    earlier = array("i")
    latest: dict[str, int] = {}
    for at, cond in enumerate(trail):
        earlier.append(latest.get(cond.place, -1))
        latest[cond.place] = at
    return earlier
