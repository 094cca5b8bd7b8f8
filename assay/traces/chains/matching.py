"""What the meta says of one call: its exact matches, its focal function and its near misses."""

from __future__ import annotations

from typing import NamedTuple

from assay.traces.chains.approx import MAX_ALIGNED, nearest
from assay.traces.chains.focal import FocalMatch
from assay.traces.chains.meta import Function, Meta
from assay.traces.chains.walk import Taken
from assay.traces.log.sites import Trail
from assay.traces.records import ApproxMatch, Focal, Invocation, Match


class Approx(NamedTuple):
    top: int = 3
    threshold: float = 0.6


def describe(
    meta: Meta, chain: Trail, focal: FocalMatch | None, approx: Approx | None
) -> Invocation | None:
    """The entry in `invocations` of a call with this compressed chain, if it has one."""
    if not chain and focal is None:
        return None
    func_hash = chain[0].func if chain else None
    functions = meta.by_hash.get(func_hash, [])
    steps = tuple([cond.step for cond in chain]) if functions else ()
    matches = [
        _match(function, Taken(found, frozenset()))
        for function in functions
        for found in function.by_steps.get(steps, [])
    ]
    is_near = approx is not None and bool(functions) and not matches
    return Invocation(
        func_hash,
        functions[0].signature or None if functions else None,
        matches,
        _near(chain, functions, approx) if is_near else [],
        is_near and len(chain) > MAX_ALIGNED,
        _focal(focal, approx) if focal else None,
    )


def _focal(focal: FocalMatch, approx: Approx | None) -> Focal:
    function = focal.function
    matches = [_match(function, taken) for taken in focal.taken]
    near = [] if matches else _near(focal.own, [function], approx)
    last_pass = _match(function, focal.last_pass) if focal.last_pass else None
    return Focal(function.hash, function.signature, matches, near, last_pass)


def _near(chain: Trail, functions: list[Function], approx: Approx | None) -> list[ApproxMatch]:
    if approx is None or not 0 < len(chain) <= MAX_ALIGNED:
        return []
    return nearest(chain, functions, *approx)


def _match(function: Function, taken: Taken) -> Match:
    chain = taken.chain
    steps = list(chain.steps)
    return Match(
        function.source, chain.position, steps, chain.id, chain.returns, sorted(taken.rules)
    )
