"""The chains that a trail reaches, in every function that it passes through."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from assay.traces.cache import Cache
from assay.traces.chains.activations import Activation, Stack
from assay.traces.chains.flow import Flow
from assay.traces.chains.focal import FocalMatch, Focuser, called_names
from assay.traces.chains.loops import compress
from assay.traces.chains.meta import Function, Meta
from assay.traces.chains.walk import Taken
from assay.traces.log.sites import CallSite, Cond, Step, Trail


class Reach(NamedTuple):
    function: Function
    position: int | None  # Of the chain. None if the function ran and matched no chain.
    rules: frozenset[str] = frozenset()
    direct: bool = False  # The test's own text called it.


class CallReach(NamedTuple):
    reaches: list[Reach]
    shown: FocalMatch | None  # The focal function, or else the first that logged a condition.
    is_focal: bool


class Tracer:
    """Follows trails through the meta, and keeps what holds for the logs as a whole."""

    def __init__(self, meta: Meta) -> None:
        self._meta = meta
        self.focuser = Focuser(meta)
        self.entering: dict[str, bool] = {}  # By a loop's hash, the stored value that enters it.
        self.steps: set[Step] = set()  # All that were taken, as the chains spell them.
        self.unanalysed: set[tuple[str, int]] = set()
        self._flows: Cache[Cond, Flow | None] = Cache(20)

    def flow_of(self, cond: Cond) -> Flow | None:
        """The flow of the one function that holds `cond`."""
        if cond in self._flows:
            return self._flows[cond]
        owners = self._meta.owners(cond)
        if len(owners) != 1:
            self.unanalysed.add((cond.file, cond.line))
            return self._flows.keep(cond, None, 0)
        flow = self.focuser.flow(owners[0])
        self.steps.add(flow.read(cond)[1])
        if cond.kind == "LOOP":
            self.entering[cond.hash] = cond.step[1] == cond.val
        return self._flows.keep(cond, flow, 0)

    def follow_call(self, site: CallSite, trail: Trail, finished: bool) -> CallReach:
        stretch = Stretch(self)
        stretch.feed(trail)
        stretch.close(finished)
        focal = self.focuser.match(site, trail, compress(trail), finished)
        direct = self._direct(site, stretch, focal)
        called = {reach[:2] for reach in direct}
        reaches = [reach._replace(direct=True) for reach in direct]
        reaches += [reach for reach in stretch.reaches if reach[:2] not in called]
        return CallReach(reaches, focal or self._first_to_log(trail, stretch), focal is not None)

    def _direct(self, site: CallSite, stretch: Stretch, focal: FocalMatch | None) -> list[Reach]:
        """What the test's text accounts for: the focal function, and calls in its arguments."""
        names = Counter(called_names(site.expr or ""))
        found = [
            reach
            for reach in stretch.outermost
            if names[reach.function.name] == stretch.starts[reach.function]
            and len(self._meta.by_name[reach.function.name]) == 1
        ]
        if focal and not any(
            r.function is focal.function and r.position is not None for r in found
        ):
            matched = _reaches(focal.function, focal.taken)
            if focal.taken or focal.own:
                found = [r for r in found if r.function is not focal.function] + matched
        return found

    def _first_to_log(self, trail: Trail, stretch: Stretch) -> FocalMatch | None:
        flow = next(filter(None, map(self.flow_of, trail)), None)
        if flow is None:
            return None
        function = flow.function
        own = compress([cond for cond in trail if self.flow_of(cond) is flow])
        taken = [
            Taken(function.chains[reach.position], reach.rules)
            for reach in stretch.reaches
            if reach.function is function and reach.position is not None
        ]
        return FocalMatch(function, tuple(taken), tuple(own))


class Stretch:
    """Conditions that one thread logged in a row, fed a piece at a time."""

    def __init__(self, tracer: Tracer) -> None:
        self._tracer, self._stack = tracer, Stack(self._add)
        self.reaches: dict[Reach, None] = {}  # A set that keeps its order.
        self.outermost: dict[Reach, None] = {}
        self.starts: Counter[Function] = Counter()  # Of outermost activations.
        self.tangled: set[Function] = set()  # With activations that overlap or match nothing.

    def feed(self, trail: Trail) -> None:
        for cond in trail:
            flow = self._tracer.flow_of(cond)
            if flow:
                self._stack.feed(flow, cond)

    def close(self, finished: bool = True) -> None:
        self._stack.close(finished)

    def _add(self, activation: Activation) -> None:
        function = activation.flow.function
        reaches = dict.fromkeys(_reaches(function, tuple(activation.taken)))
        self.reaches.update(reaches)
        if activation.nested or not activation.taken:
            self.tangled.add(function)
        if not activation.nested:
            self.outermost.update(reaches)
            self.starts[function] += 1


class ThreadStretch:
    """Conditions of other threads. They carry no id, so several threads may be shuffled in them.

    Each function is followed alone. If its activations overlap, a chain could be pieced together
    from two threads, and only a chain of one step is certain.
    """

    def __init__(self, tracer: Tracer) -> None:
        self._tracer = tracer
        self._stretches: dict[Flow | None, Stretch] = {}
        self.reaches: dict[Reach, None] = {}

    def feed(self, trail: Trail) -> None:
        for cond in trail:
            flow = self._tracer.flow_of(cond)
            if flow not in self._stretches:
                self._stretches[flow] = Stretch(self._tracer)
            self._stretches[flow].feed([cond])

    def close(self, finished: bool = True) -> None:
        for stretch in self._stretches.values():
            stretch.close(finished)
            for reach in stretch.reaches:
                function, position = reach[:2]
                is_long = position is not None and len(function.chains[position].steps) > 1
                self.reaches[Reach(function, None) if is_long and stretch.tangled else reach] = None


def _reaches(function: Function, taken: tuple[Taken, ...]) -> list[Reach]:
    found = [Reach(function, chain.position, rules) for chain, rules in taken]
    return found or [Reach(function, None)]
