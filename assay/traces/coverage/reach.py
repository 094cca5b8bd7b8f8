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
        focal = self.focuser.match(site, trail, compress(trail), finished)
        stretch = Stretch(self, focal.function if focal else None)
        stretch.feed(trail)
        stretch.close(finished)
        reaches = self._attribute(site, stretch, focal)
        return CallReach(reaches, focal or self._first_to_log(trail, reaches), focal is not None)

    def _attribute(self, site: CallSite, stretch: Stretch, focal: FocalMatch | None) -> list[Reach]:
        """Mark what the test's text accounts for: the focal function and calls in arguments."""
        names = Counter(called_names(site.expr or ""))
        if focal and stretch.starts[focal.function] > max(names[focal.function.name], 1):
            stretch.recursive.add(focal.function)
        reaches = stretch.certain()
        direct = [
            reach
            for reach in stretch.outermost
            if names[reach.function.name] == stretch.starts[reach.function]
            and len(self._meta.by_name.get(reach.function.name, ())) == 1
            and reach.position is not None
            and reach in reaches
        ]
        if focal and (focal.taken or focal.own):
            function = focal.function
            if all(reach.function is not function for reach in direct):
                direct += _reaches(function, focal.taken)
                if not focal.taken:  # Then no activation of it is certain.
                    reaches = [reach for reach in reaches if reach.function is not function]
        called = {reach[:2] for reach in direct}
        indirect = [reach for reach in reaches if reach[:2] not in called]
        return [reach._replace(direct=True) for reach in direct] + indirect

    def _first_to_log(self, trail: Trail, reaches: list[Reach]) -> FocalMatch | None:
        flow = next(filter(None, map(self.flow_of, trail)), None)
        if flow is None:
            return None
        function = flow.function
        own = compress([cond for cond in trail if self.flow_of(cond) is flow])
        taken = [
            Taken(function.chains[reach.position], reach.rules)
            for reach in reaches
            if reach.function is function and reach.position is not None
        ]
        return FocalMatch(function, tuple(taken), tuple(own))


class Stretch:
    """Conditions that were logged in a row, fed a piece at a time.

    Each function is followed alone, since the log does not say which called which. But the focal
    function is known to be outermost: when it logs again, its callees have returned.
    """

    def __init__(self, tracer: Tracer, focal: Function | None = None) -> None:
        self._tracer, self._focal = tracer, focal
        self._stacks: dict[Flow, Stack] = {}
        self.reaches: dict[Reach, None] = {}  # A set that keeps its order.
        self.outermost: dict[Reach, None] = {}
        self.starts: Counter[Function] = Counter()  # Of outermost activations.
        self.recursive: set[Function] = set()  # Seen to call themselves.
        self._ambiguous: set[Function] = set()
        self._unmatched: set[Function] = set()

    def feed(self, trail: Trail) -> None:
        for cond in trail:
            flow = self._tracer.flow_of(cond)
            if flow is None:
                continue
            stack = self._stacks.get(flow) or self._stacks.setdefault(flow, Stack(flow, self._add))
            stack.feed(cond)
            # Once it has begun again, a callee may have called it.
            if flow.function is self._focal and stack.begun == 1 and len(self._stacks) > 1:
                del self._stacks[flow]
                self.close()
                self._stacks[flow] = stack

    def close(self, finished: bool = True) -> None:
        for stack in self._stacks.values():
            stack.close(finished)
        self._stacks.clear()

    def certain(self, on_threads: bool = False) -> list[Reach]:
        """The reaches, with those that the log leaves in doubt as runs that matched nothing.

        One ambiguous activation of a function that calls itself puts all in doubt. Threads log
        with no id, so where they overlap only a chain of one step is certain.
        """
        recursing = self.recursive & self._ambiguous
        overlapping = self.recursive | self._unmatched if on_threads else set()
        certain: dict[Reach, None] = {}
        for reach in self.reaches:
            function, position = reach[:2]
            is_long = position is not None and len(function.chains[position].steps) > 1
            in_doubt = function in recursing or (is_long and function in overlapping)
            certain[Reach(function, None) if in_doubt else reach] = None
        return list(certain)

    def _add(self, activation: Activation) -> None:
        function = activation.function
        reaches = dict.fromkeys(_reaches(function, tuple(activation.taken)))
        self.reaches.update(reaches)
        if not activation.taken:
            self._unmatched.add(function)
        if activation.is_ambiguous:
            self._ambiguous.add(function)
        if activation.nested:
            self.recursive.add(function)
        else:
            self.outermost.update(reaches)
            self.starts[function] += 1


def _reaches(function: Function, taken: tuple[Taken, ...]) -> list[Reach]:
    found = [Reach(function, chain.position, rules) for chain, rules in taken]
    return found or [Reach(function, None)]
