"""The focal function of a call: the one that the test called, and the chain that it took.

It is the function that `target_func` or the call's text names. Where several have that name, the
log must show which one ran. A call through a pointer or a macro has none.
"""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from assay.traces.chains.activations import Activation, Stack
from assay.traces.chains.flow import Flow
from assay.traces.chains.loops import compress
from assay.traces.chains.meta import Chain, Function, Meta
from assay.traces.chains.walk import Taken, Walk
from assay.traces.log.sites import NO_FUNCTION, CallSite, Cond, Trail

_MAX_EXPR = 4000  # Characters of a call that are searched for names.
_LITERAL = re.compile(r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)'""")
_WRAPPER = re.compile(r"\bBRINFO_CALL(?:_F)?\s*\(")
_CALLED = re.compile(
    r"(?:(?P<member>\.|->)\s*|\b(?P<scope>\w+)::|(?<!\w))(?P<name>\w+)\s*(?:<[^()]{0,200}>\s*)?\("
)


class _Name(NamedTuple):
    name: str
    scope: str | None
    is_member: bool  # Called through `.` or `->`.


class FocalMatch(NamedTuple):
    function: Function
    taken: tuple[Taken, ...]
    own: tuple[Cond, ...]  # Its own conditions, with loops compressed.
    last_pass: Taken | None = None  # Besides those, if it returned in a later pass of a loop.


class Focuser:
    def __init__(self, meta: Meta) -> None:
        self._meta = meta
        self._owners = lru_cache(maxsize=20_000)(meta.owners)
        self._flows: dict[Function, Flow] = {}

    def flow(self, function: Function) -> Flow:
        if function not in self._flows:
            self._flows[function] = Flow(function)
        return self._flows[function]

    def match(
        self, site: CallSite, trail: Trail, compressed: Trail, finished: bool
    ) -> FocalMatch | None:
        distinct = set(trail)
        function = self._focal(site, distinct)
        if function is None:
            return None
        owned = self._owned(function, distinct)
        if len(owned) < len(distinct):
            owned |= self._moved(function, distinct)
            trail = list(filter(owned.__contains__, trail))
            compressed = compress(trail)
        exact = function.by_steps.get(tuple([cond.step for cond in compressed]))
        expr, walked = site.expr or "", []
        if not trail and not exact:
            walked = Walk(self.flow(function)).end(finished)
        elif not exact or self._may_mislead(function, trail, compressed, expr):
            activations = _Activations(self.flow(function), trail, finished)
            walked = self._by_rules(activations, expr)
            if exact and activations.refute(exact, walked):
                exact = None
        taken = [Taken(chain, frozenset()) for chain in exact] if exact else walked[:1]
        others = [one for one in walked if "last-pass" in one.rules and one.chain != taken[0].chain]
        return FocalMatch(function, tuple(taken), tuple(compressed), *others)

    def _may_mislead(self, function: Function, trail: Trail, compressed: Trail, expr: str) -> bool:
        """Whether compression may have dropped a return, or the start of another activation."""
        if len(compressed) == len(trail):
            return False
        if _may_end_in_a_loop(trail) or called_names(expr).count(function.name) > 1:
            return True
        flow = self.flow(function)
        exits = {cond.step for cond in set(trail) if cond.kind == "LOOP" and not cond.val}
        after = {node for step in exits for node in flow.follows.get(step, ())}
        past = {cond for cond in set(trail) if flow.read(cond)[0] in after}
        return sum(map(past.__contains__, trail)) > sum(map(past.__contains__, compressed))

    def _focal(self, site: CallSite, logged: set[Cond]) -> Function | None:
        if site.target in self._meta.by_hash:
            return self._choose(self._meta.by_hash[site.target], logged, is_named=True)
        first, chained = _called(site.expr or "")
        if first and (named := self._named(first)):
            return self._choose(named, logged, is_named=not first.is_member)
        for later in chained:
            ran = [function for function in self._named(later) if self._owned(function, logged)]
            if ran:
                return ran[0] if len(ran) == 1 else None
        return None

    def _choose(
        self, functions: list[Function], logged: set[Cond], is_named: bool
    ) -> Function | None:
        """The only one that can have run. A method's name alone does not tell its class."""
        if len(functions) > 1 or not is_named:
            functions = [
                f for f in functions if self._owned(f, logged) or Walk(self.flow(f)).can_end()
            ]
        return functions[0] if len(functions) == 1 else None

    def _owned(self, function: Function, logged: set[Cond]) -> set[Cond]:
        return {cond for cond in logged if function in self._owners(cond)}

    def _moved(self, function: Function, logged: set[Cond]) -> set[Cond]:
        """A method's conditions that stale meta has on other lines. Without them it seems idle."""
        unknown = [cond for cond in logged if cond.func == NO_FUNCTION and not self._owners(cond)]
        if not unknown or f"::{function.name}(" not in function.signature:
            return set()
        met = {cond.hash for cond in logged}
        unmet = {c.cond_norm for c in function.conditions.values() if c.hash not in met}
        return {cond for cond in unknown if cond.norm in unmet}

    def _named(self, called: _Name) -> list[Function]:
        found = self._meta.by_name.get(called.name, [])
        if called.is_member:
            return [f for f in found if f"::{called.name}(" in f.signature]
        if called.scope == "std":
            return []
        # A signature has a class but no namespace, so a scope that it lacks may be either.
        scoped = [f for f in found if f"{called.scope}::{called.name}(" in f.signature]
        free = [f for f in found if f"::{called.name}(" not in f.signature]
        return scoped or free or found

    def _by_rules(self, activations: _Activations, expr: str) -> list[Taken]:
        """The chains of the activation that the test's own call made, if that can be told."""
        first, last = activations.first, activations.last
        if first is None or last is None or activations.unmatched:
            return []
        function, others = first.function, called_names(expr)
        if function.name in others:
            others.remove(function.name)
        rules = {"recursion"} if activations.nested else set()
        if function.name in others:
            if activations.count != others.count(function.name) + 1:
                return []
            return _with_rules(last, {"nested-call", *rules})
        if activations.count > 1:
            # The first is the outermost, unless an argument called the function before it.
            if first.is_ambiguous or any(name in self._meta.by_name for name in others):
                return []
            calls_itself = function.name in called_names(first.taken[0].chain.returns or "")
            rules.add("recursion" if calls_itself or rules else "restart")
        return _with_rules(first, rules)


class _Activations:
    """Sums up the activations of one function, of which there may be millions."""

    def __init__(self, flow: Flow, own: Trail, finished: bool) -> None:
        self.first: Activation | None = None  # Of those that are not nested, as are the next two.
        self.last: Activation | None = None
        self.count = 0
        self.nested = self.unmatched = False
        stack = Stack(flow, self._add)
        for cond in own:
            stack.feed(cond)
        stack.close(finished)

    def refute(self, exact: list[Chain], walked: list[Taken]) -> bool:
        """Whether an exact match only joins the loop of one activation to that of another."""
        if self.first is None or self.count < 2 or self.unmatched:
            return False
        return (walked or self.first.taken)[0].chain not in exact

    def _add(self, activation: Activation) -> None:
        self.unmatched = self.unmatched or not activation.taken
        if activation.nested:
            self.nested = True
        else:
            self.first, self.last = self.first or activation, activation
            self.count += 1


def _with_rules(activation: Activation, rules: set[str]) -> list[Taken]:
    usual = frozenset({"first-pass"})
    return [Taken(chain, noted | rules or usual) for chain, noted in activation.taken]


def _may_end_in_a_loop(trail: Trail) -> bool:
    """Whether its last line was met before, and some loop has no exit."""
    if [cond.place for cond in trail].count(trail[-1].place) < 2:
        return False
    return any({cond.hash: cond.val for cond in trail if cond.kind == "LOOP"}.values())


def _code(expr: str) -> str:
    return _WRAPPER.sub("", _LITERAL.sub("0", expr[:_MAX_EXPR]))


def called_names(expr: str) -> list[str]:
    """The names of the functions that a C++ expression calls, from left to right."""
    return [found["name"] for found in _CALLED.finditer(_code(expr))]


@lru_cache(maxsize=1024)
def _called(expr: str) -> tuple[_Name | None, tuple[_Name, ...]]:
    """The name just before the first parenthesis, and the methods called on what that returns."""
    code = _code(expr)
    first, chained = None, []
    depth = read = 0
    for found in _CALLED.finditer(code):
        opening = found.end() - 1
        depth += code.count("(", read, opening) - code.count(")", read, opening)
        read = opening
        name = _Name(found["name"], found["scope"], bool(found["member"]))
        if opening == code.find("("):
            first = name
        elif name.is_member and depth <= 0:
            chained.append(name)
    return first, tuple(chained)
