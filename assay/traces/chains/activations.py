"""Parting one function's conditions into activations. The log marks no call and no return."""

from __future__ import annotations

from typing import Callable, NamedTuple

from assay.traces.chains.flow import START, Flow
from assay.traces.chains.meta import Function
from assay.traces.chains.walk import Taken, Walk
from assay.traces.log.sites import Cond

_MAX_UNWOUND = 64  # Activations that one exception is followed through.


class Activation(NamedTuple):
    function: Function
    taken: list[Taken]  # Empty if it matched no chain.
    nested: bool  # Another activation of its function was under way.
    # If the function calls itself, the log may be parted otherwise: a loop went back to its entry,
    # it began with a range-for, or it was taken to end silently because the function began again.
    is_ambiguous: bool


class Stack:
    """Gives each condition to the innermost activation that can take it, or else to a new one."""

    def __init__(self, flow: Flow, emit: Callable[[Activation], None]) -> None:
        self._flow, self._emit = flow, emit
        self._walks: list[Walk] = []
        self.begun = 0  # Activations so far.

    def feed(self, cond: Cond) -> None:
        flow, walks = self._flow, self._walks
        depth = len(walks)
        while depth:
            if walks[depth - 1].take(cond):
                self._end_from(depth)
                return
            if not walks[depth - 1].can_end():
                break
            depth -= 1
        if walks and flow.route(START, {flow.read(cond)[0]}) is None:
            self._unwind(cond)
            return
        for walk in walks[depth:]:  # A new activation ends those that can end.
            walk.is_ambiguous |= walk.ends_silently()
        self._end_from(depth)
        walk = Walk(flow)
        walk.lost = not walk.take(cond)
        walks.append(walk)
        self.begun += 1

    def close(self, finished: bool = True) -> None:
        self._end_from(0, finished)

    def _unwind(self, cond: Cond) -> None:
        """Place a condition that begins nothing, as after a `throw`; or mark its walk as lost."""
        for depth in range(len(self._walks))[: -_MAX_UNWOUND - 1 : -1]:
            if self._walks[depth].take(cond):
                self._end_from(depth + 1, finished=False)
                return
        self._walks[-1].lost = True

    def _end_from(self, depth: int, finished: bool = True) -> None:
        while len(self._walks) > depth:
            walk = self._walks.pop()
            taken, is_nested = walk.end(finished), bool(self._walks)
            self._emit(Activation(self._flow.function, taken, is_nested, walk.is_ambiguous))
