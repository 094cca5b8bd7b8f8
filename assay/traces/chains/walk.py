"""One activation of a function, followed through its flow to the static chain that it took.

The log and the chains describe some constructs differently. Each difference that the flow settles
is a rule in `RULES`, and a walk notes those that it needed. A condition that fits nowhere is
refused, never skipped.
"""

from __future__ import annotations

from itertools import product
from typing import NamedTuple

from assay.traces.chains.flow import RANGE_FOR, START, Flow, Silent
from assay.traces.chains.meta import LABELS, Chain
from assay.traces.log.sites import Cond, Step

RULES = {
    "default": "the log spells a switch's default otherwise, or not at all",
    "do-while": "the chain has one pass of the do-while, and the log has several",
    "empty-range-for": "a range-for over nothing logs nothing",
    "fall-through": "the log has each label passed, and the chain only the one jumped to",
    "first-pass": "the chain follows the first pass of each loop",
    "headless-loop": "the loop logs no head, so the log has all its passes",
    "last-pass": "the function returned in a later pass, which this chain follows",
    "nested-call": "the log also has the calls in its arguments",
    "recursion": "the log also has the calls that the function made to itself",
    "restart": "the function began again, and the chain is of the first time through",
    "unlogged-entry": "the chain has an entry that decides nothing and is never logged",
}


class Taken(NamedTuple):
    chain: Chain
    rules: frozenset[str]


class _Visit(NamedTuple):
    """Where a node was met in the pass under way: a loop may come back to it."""

    in_latest: int
    in_first: int
    cond: Cond


class Walk:
    """Keeps two paths: through the first pass of each loop, as chains go, and through the last."""

    def __init__(self, flow: Flow) -> None:
        self.flow = flow
        self.lost = False  # One of its conditions fitted nowhere.
        self.is_ambiguous = False  # As `Activation` has it.
        self._at = START
        self._first: list[Step] = []
        self._latest: list[Step] = []
        self._visits: dict[str, _Visit] = {}
        self._after_loop: set[str] | None = None  # In a later pass: where `_first` goes on.
        self._rules: set[str] = set()
        self._later_rules: set[str] = set()
        self._repeated: dict[int, bool] = {}  # Loops by place in `_latest`: is the head compound?
        self._in_doubt = False  # The log fits, but more than one chain.

    def take(self, cond: Cond) -> bool:
        """Go on with `cond` if it can come next in this activation."""
        flow = self.flow
        if cond.hash in flow.unlogged:
            return True
        node, step = flow.read(cond)
        if self.lost:
            return flow.route(START, {node}) is None
        if self._at not in flow.follows:
            return self._take_off_chain(cond, node, step)
        route = flow.route(self._at, {node})
        if route is not None:
            self._pass_silently(route)
            self._step(cond, node, step)
            return True
        visit = self._visits.get(node)
        if visit is None or (visit.cond.kind == "LOOP" and not visit.cond.val):
            return False
        if cond.kind in LABELS:
            return self._fall_through(visit, step)
        return self._loop_back(visit, cond, step)

    def can_end(self) -> bool:
        return self.lost or self.flow.route(self._at, self.flow.ends) is not None

    def ends_silently(self) -> bool:
        return bool(self.flow.route(self._at, self.flow.ends))

    def end(self, finished: bool) -> list[Taken]:
        """The chain of the first passes; then that of the last, if a later pass returned."""
        flow = self.flow
        route = None if self.lost or self._in_doubt else flow.route(self._at, flow.ends)
        if route is None or (route and not finished):
            return []
        self._pass_silently(route)
        taken = self._chain(self._first, self._rules)
        is_inside = self._after_loop and self._after_loop.isdisjoint(flow.follows[self._at])
        # A compound head leaves its exit in `_latest`, where it looks like a loop not entered.
        if is_inside and not (len(self._repeated) > 1 and any(self._repeated.values())):
            taken += self._chain(self._latest, {"last-pass", *self._rules, *self._later_rules})
        return taken

    def _chain(self, steps: list[Step], rules: set[str]) -> list[Taken]:
        chains = self.flow.by_steps.get(tuple(steps), [])
        if len(chains) != 1:
            return []
        if len(chains[0].steps) > len(steps):
            rules = {"unlogged-entry", *rules}
        return [Taken(chains[0], frozenset(rules))]

    def _note(self, rule: str) -> None:
        (self._rules if self._after_loop is None else self._later_rules).add(rule)

    def _advance(self, node: str, step: Step) -> None:
        if self._after_loop is not None and node in self._after_loop:
            self._after_loop = None
        if self._after_loop is None:
            self._first.append(step)
        self._latest.append(step)
        self._at = step

    def _pass_silently(self, route: list[Silent]) -> None:
        for silent in route:
            self._advance(silent.node, silent.step)
            self._note(silent.rule)

    def _step(self, cond: Cond, node: str, step: Step) -> None:
        self._visits.pop(node, None)
        self._visits[node] = _Visit(len(self._latest), len(self._first), cond)
        self.is_ambiguous |= not self._latest and cond.norm.startswith(RANGE_FOR)
        self._advance(node, step)
        follows = self.flow.follows
        if step != cond.step:
            self._note("default")
        elif cond.kind == "LOOP" and cond.val and step not in follows:
            leaving = (cond.hash, not step[1])
            if leaving in follows and self._after_loop is None:
                self._note("do-while")  # The chains know only its exit.
                self._first[-1] = leaving
                self._after_loop = follows[leaving]

    def _take_off_chain(self, cond: Cond, node: str, step: Step) -> bool:
        """Go on in a pass that no chain has: one that repeats a do-while or a `for (;;)`."""
        visit = self._visits.get(node)
        if visit is None:
            if step in self.flow.follows:
                return False
        else:
            if self._after_loop is None:
                self._note("headless-loop")
                del self._first[visit.in_first :]
                self._in_doubt |= self._may_have_begun_silently(visit, node)
            self._repeat_from(visit)
            del self._latest[visit.in_latest :]
        self._step(cond, node, step)
        return True

    def _may_have_begun_silently(self, visit: _Visit, node: str) -> bool:
        """Whether the new pass may have come to `node` otherwise, by steps that log nothing."""
        path = [START, *self._latest[: visit.in_latest]]
        routes = (self.flow.route(step, {node}) for step in path[:-1])
        return any(route and route[0].step != taken for route, taken in zip(routes, path[1:]))

    def _fall_through(self, visit: _Visit, step: Step) -> bool:
        """Pass a later label, if the code after it is the code that is due."""
        follows = self.flow.follows
        if step == self._latest[visit.in_latest]:
            return False
        if follows[self._at].isdisjoint(follows.get(step, ())):
            return False
        self._note("fall-through")
        return True

    def _loop_back(self, visit: _Visit, cond: Cond, step: Step) -> bool:
        """Begin another pass, if this one is over: its chain goes where the loop's exit does."""
        follows = self.flow.follows
        if cond.kind == "LOOP":
            after = follows.get((cond.hash, not visit.cond.step[1]), set())
        else:
            after = self._after_headless(visit)
        route = self.flow.route(self._at, after)
        if route is None:
            return False
        self._pass_silently(route)
        if cond.kind != "LOOP":
            self._note("headless-loop")
        if self._after_loop is None:
            self._after_loop = follows[self._at]
        self._repeat_from(visit, is_compound=cond.kind != "LOOP")
        if cond.kind == "LOOP" and not cond.val:
            self._at = step
            self._visits[cond.hash] = visit._replace(cond=cond)
        else:
            del self._latest[visit.in_latest :]
            self._step(cond, cond.hash, step)
        return True

    def _after_headless(self, visit: _Visit) -> set[str]:
        """What follows a loop whose head is the `&&` or `||` that `visit` is an operand of."""
        for operands in self.flow.compounds.get(visit.cond.hash, ()):
            deciding = [v.cond for v in self._visits.values() if v.cond.hash in operands][-1]
            if deciding.val:
                steps = set(product(operands, (False, True))) - {self._at}
                after = {node for step in steps for node in self.flow.follows.get(step, ())}
                body = self.flow.follows.get(deciding.step, set())
                for nodes in (after - operands - body, after - operands):  # It may have no body.
                    if self.flow.route(self._at, nodes) is not None:
                        return nodes
        return set()

    def _repeat_from(self, visit: _Visit, is_compound: bool = False) -> None:
        self._repeated = {at: kind for at, kind in self._repeated.items() if at < visit.in_latest}
        self._repeated[visit.in_latest] = is_compound
        self.is_ambiguous |= visit.in_latest == 0
        while self._visits.popitem()[1] is not visit:
            pass
