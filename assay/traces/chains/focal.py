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
from assay.traces.chains.meta import Function, Meta
from assay.traces.chains.walk import Taken, Walk
from assay.traces.log.sites import CallSite, Cond, Trail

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
    others: tuple[str, ...]  # The names called in its arguments, or after it.


class FocalMatch(NamedTuple):
    function: Function
    taken: tuple[Taken, ...]
    own: tuple[Cond, ...]  # Its own conditions, with loops compressed.


class Focuser:
    def __init__(self, meta: Meta) -> None:
        self._meta = meta
        self._flows: dict[Function, Flow] = {}

    def flow(self, function: Function) -> Flow:
        if function not in self._flows:
            self._flows[function] = Flow(function)
        return self._flows[function]

    def match(
        self, site: CallSite, trail: Trail, compressed: Trail, finished: bool
    ) -> FocalMatch | None:
        called = _called(site.expr or "")
        candidates = self._meta.by_hash.get(site.target) or self._named(called)
        if not candidates:
            return None
        distinct = set(trail)
        owned = {f: {c for c in distinct if f in self._meta.owners(c)} for f in candidates}
        if len(candidates) > 1:
            candidates = self._those_that_ran(owned)
            if len(candidates) != 1:
                return None
        function = candidates[0]
        if len(owned[function]) < len(distinct):
            trail = list(filter(owned[function].__contains__, trail))
            compressed = compress(trail)
        exact = function.by_steps.get(tuple([cond.step for cond in compressed]))
        if exact:
            taken = [Taken(chain, frozenset()) for chain in exact]
        else:
            taken = self._by_rules(function, trail, called, finished)
        return FocalMatch(function, tuple(taken), tuple(compressed))

    def _named(self, called: _Name | None) -> list[Function]:
        if called is None:
            return []
        found = self._meta.by_name.get(called.name, [])
        if called.is_member:
            return [f for f in found if f"::{called.name}(" in f.signature]
        if called.scope == "std":
            return []
        # A signature has a class but no namespace, so a scope that it lacks may be either.
        scoped = [f for f in found if f"{called.scope}::{called.name}(" in f.signature]
        free = [f for f in found if f"::{called.name}(" not in f.signature]
        return scoped or free or found

    def _those_that_ran(self, owned: dict[Function, set[Cond]]) -> list[Function]:
        """Those that logged a condition, and those that could have run without logging one."""
        logged = [function for function, conds in owned.items() if conds]
        quiet = [f for f, conds in owned.items() if not conds and Walk(self.flow(f)).can_end()]
        return logged + quiet

    def _by_rules(
        self, function: Function, own: Trail, called: _Name | None, finished: bool
    ) -> list[Taken]:
        flow = self.flow(function)
        if not own:
            return Walk(flow).end(finished)
        activations = _Outermost()
        stack = Stack(activations.add)
        for cond in own:
            stack.feed(flow, cond)
        stack.close(finished)
        first, last = activations.first, activations.last
        if first is None or last is None or activations.unmatched:
            return []
        others = called.others if called else ()
        rules = {"recursion"} if activations.nested else set()
        if function.name in others:
            if activations.count != others.count(function.name) + 1:
                return []
            return [_with_rules(last, {"nested-call", *rules})]
        if activations.count > 1:
            # The first is the outermost, unless an argument called the function before it.
            if first.looped_to_entry or any(name in self._meta.by_name for name in others):
                return []
            calls_itself = function.name in called_names(first.taken[0].chain.returns or "")
            rules.add("recursion" if calls_itself or rules else "restart")
        return [_with_rules(first, rules)]


class _Outermost:
    """Sums up the activations of one function, of which there may be millions."""

    def __init__(self) -> None:
        self.first: Activation | None = None
        self.last: Activation | None = None
        self.count = 0
        self.nested = self.unmatched = False

    def add(self, activation: Activation) -> None:
        self.unmatched = self.unmatched or not activation.taken
        if activation.nested:
            self.nested = True
        else:
            self.first, self.last = self.first or activation, activation
            self.count += 1


def _with_rules(activation: Activation, rules: set[str]) -> Taken:
    chain, noted = activation.taken[0]
    return Taken(chain, noted | rules or frozenset({"first-pass"}))


def _code(expr: str) -> str:
    return _WRAPPER.sub("", _LITERAL.sub("0", expr[:_MAX_EXPR]))


def called_names(expr: str) -> list[str]:
    """The names of the functions that a C++ expression calls, from left to right."""
    return [found["name"] for found in _CALLED.finditer(_code(expr))]


@lru_cache(maxsize=1024)
def _called(expr: str) -> _Name | None:
    """The name just before the first parenthesis."""
    code = _code(expr)
    found = _CALLED.search(code)
    if found is None or found.end() != code.find("(") + 1:
        return None
    return _Name(
        found["name"], found["scope"], bool(found["member"]), tuple(called_names(expr)[1:])
    )
