"""Parting a trail into activations. The log marks no call and no return, so the flows must."""

from __future__ import annotations

from typing import Callable, NamedTuple

from assay.traces.chains.flow import START, Flow
from assay.traces.chains.walk import Taken, Walk
from assay.traces.log.sites import Cond

_MAX_UNWOUND = 64  # Activations that one exception is followed through.


class Activation(NamedTuple):
    flow: Flow
    taken: list[Taken]  # Empty if it matched no chain.
    nested: bool  # Another activation of its function was under way.
    looped_to_entry: bool


class Stack:
    """Gives each condition to the innermost activation that can take it, or else to a new one."""

    def __init__(self, emit: Callable[[Activation], None]) -> None:
        self._emit = emit
        self._walks: list[Walk] = []
        self._open: dict[Flow, int] = {}

    def feed(self, flow: Flow, cond: Cond) -> None:
        walks = self._walks
        replaced = len(walks)  # A new activation ends those of its function that can end.
        for depth in range(len(walks) - 1, -1, -1):
            walk = walks[depth]
            if walk.flow is flow and walk.take(cond):
                self._end_from(depth + 1)
                return
            if not walk.can_end():
                break
            if walk.flow is flow:
                replaced = depth
        if flow.route(START, {flow.read(cond)[0]}) is None and self._unwind(flow, cond):
            return
        self._end_from(replaced)
        walk = Walk(flow)
        walk.lost = not walk.take(cond)
        walks.append(walk)
        self._open[flow] = self._open.get(flow, 0) + 1

    def close(self, finished: bool = True) -> None:
        self._end_from(0, finished)

    def _unwind(self, flow: Flow, cond: Cond) -> bool:
        """Place a condition that begins nothing, as after a `throw`; or mark its walk as lost."""
        depths = range(len(self._walks))[: -_MAX_UNWOUND - 1 : -1]
        own = [depth for depth in depths if self._walks[depth].flow is flow]
        for depth in own:
            if self._walks[depth].take(cond):
                self._end_from(depth + 1, finished=False)
                return True
        if own:
            self._walks[own[0]].lost = True
        return bool(own)

    def _end_from(self, depth: int, finished: bool = True) -> None:
        while len(self._walks) > depth:
            walk = self._walks.pop()
            self._open[walk.flow] -= 1
            nested = self._open[walk.flow] > 0
            self._emit(Activation(walk.flow, walk.end(finished), nested, walk.looped_to_entry))
