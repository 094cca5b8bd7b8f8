"""A function's control flow, as far as its static chains show it.

A node is a condition, or a whole `switch`. An end is a node too, one for each return expression,
which is what tells leaving a loop from returning inside it. Chains hold no back edge, so there is
none here.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Set
from itertools import product
from typing import NamedTuple

from assay.traces.chains.meta import LABELS, Chain, Condition, Function
from assay.traces.log.sites import Cond, Step

START: Step = ("", True)
RANGE_FOR = "range_for:"


class Silent(NamedTuple):
    """A step that the runtime takes without logging it."""

    node: str
    step: Step
    rule: str


class Flow:
    def __init__(self, function: Function) -> None:
        self.function = function
        self.follows: dict[Step, set[str]] = {}  # Only steps of some chain are keys.
        self.ends: set[str] = set()
        self.unlogged = _unlogged(function)
        self.by_steps: dict[tuple[Step, ...], list[Chain]] = {}  # Less the unlogged steps.
        self._silent: dict[str, Silent] = {}
        for chain in function.chains:
            self._add(chain)
        self.compounds = self._compounds()

    def read(self, cond: Cond) -> tuple[str, Step]:
        """A logged condition's node, and its step as the chains spell it."""
        if cond.kind not in LABELS:
            return cond.hash, cond.step
        # The chains have a `default` as false, with its cases reversed and so another hash.
        default = self._silent.get(cond.place) if cond.kind == "DEFAULT" else None
        return cond.place, default.step if default else cond.step

    def route(self, step: Step, targets: Set[str]) -> list[Silent] | None:
        """The fewest silent steps that lead from `step` to one of `targets`, if any do."""
        following = self.follows.get(step)
        if following is None:
            return None
        if not following.isdisjoint(targets):
            return []
        routes: list[list[Silent]] = [[]]
        tried: set[str] = set()
        for route in routes:
            following = self.follows[route[-1].step if route else step]
            if not following.isdisjoint(targets):
                return route
            for node in sorted((following & self._silent.keys()) - tried):
                tried.add(node)
                routes.append([*route, self._silent[node]])
        return None

    def _add(self, chain: Chain) -> None:
        steps = [START]
        for condition, step in zip(chain.conditions, chain.steps):
            if condition.hash in self.unlogged:
                continue
            node = condition.place if condition.kind in LABELS else condition.hash
            self.follows.setdefault(steps[-1], set()).add(node)
            steps.append(step)
            if condition.kind == "DEFAULT":
                self._silent[node] = Silent(node, step, "default")
            elif condition.cond_norm.startswith(RANGE_FOR) and not step[1]:
                self._silent[node] = Silent(node, step, "empty-range-for")
        end = f"return {chain.returns}"
        self.ends.add(end)
        self.follows.setdefault(steps[-1], set()).add(end)
        self.by_steps.setdefault(tuple(steps[1:]), []).append(chain)

    def _compounds(self) -> dict[str, list[set[str]]]:
        """For a condition, the sets of operands of each `&&` or `||` that may begin on its line.

        One that goes on over the next line looks the same as an `if` there, so both are kept.
        """
        on_line: dict[tuple[str, int], set[str]] = defaultdict(set)
        for test in self.function.conditions.values():
            if test.kind == "IF":
                on_line[test.file, test.line].add(test.hash)
        found = {}
        for (file, line), first in on_line.items():
            sets = [first]
            while below := on_line.get((file, line + len(sets))):
                if not any(self._short_circuits(*pair) for pair in product(sets[-1], below)):
                    break
                sets.append(sets[-1] | below)
            found.update(dict.fromkeys(first, sets if len(first) > 1 else sets[1:]))
        return found

    def _short_circuits(self, left: str, right: str) -> bool:
        """Whether one value of `left` leads to `right`, and the other where `right` may lead."""
        follows = self.follows.get
        return any(
            follows((left, value)) == {right}
            and follows((left, not value)) == follows((right, end))
            for value, end in product((False, True), repeat=2)
        )


def _unlogged(function: Function) -> set[str]:
    """Entries that decide nothing: a macro's `while (0)`, or `a || b` after its own operand."""
    conditions = function.conditions.values()
    found = {c.hash for c in conditions if c.kind == "LOOP" and c.cond_norm in ("0", "false")}
    for chain in function.chains:
        pairs = zip(chain.conditions, chain.conditions[1:])
        found.update(whole.hash for operand, whole in pairs if _is_whole(whole, operand))
    return found


def _is_whole(whole: Condition, operand: Condition) -> bool:
    text = whole.cond_norm
    return (
        whole.kind == operand.kind == "IF"
        and (" || " in text or " && " in text)
        and operand.cond_norm in text
        and operand.cond_norm != text
        and abs(whole.line - operand.line) <= text.count(" || ") + text.count(" && ")
    )
