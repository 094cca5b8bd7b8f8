"""For an unreached chain, the existing test that would need the least change to reach it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from assay.traces.chains.meta import Chain, Function
from assay.traces.coverage.records import Branch, Nearest, Witness
from assay.traces.coverage.words import HOWS
from assay.traces.log.sites import Step

_LATER_PASS = "; the tests do that only in a later pass of a loop, and a chain follows the first"
_RANKS = {how: rank for rank, how in enumerate(HOWS)}


class Tested(NamedTuple):
    """The strongest witness of a chain, or of a function's runs that matched none."""

    function: Function
    chain: Chain | None
    witness: Witness


def strength(witness: Witness) -> tuple[bool, int]:
    """A sort key that puts the strongest first."""
    return witness.outcome != "passed", _RANKS[witness.how]


class Adviser:
    """Knows what the tests did in one function."""

    def __init__(self, tested: Sequence[Tested], neighbour: Tested | None) -> None:
        ranked = sorted(tested, key=lambda one: (one.chain is None, strength(one.witness)))
        self._fallback = ranked[0] if ranked else None
        self._neighbour = neighbour
        self._whole = {one.chain.steps: one for one in ranked if one.chain}
        self._on_chains = {step for steps in self._whole for step in steps}
        self._all_matched = all(one.chain for one in ranked)
        self._by_prefix: dict[tuple[Step, ...], Tested] = {}
        for one in ranked:
            steps = one.chain.steps if one.chain else ()
            for length in range(len(steps)):
                self._by_prefix.setdefault(steps[:length], one)

    def advise(self, chain: Chain, branches: Mapping[Step, Branch]) -> Nearest | None:
        """The test that follows `chain` furthest, or else one of a function beside it."""
        same = self._whole.get(chain.steps)
        if same:
            advice = "it takes this chain already, but does not pass"
            return _nearest(same, None, advice)
        for turn in reversed(range(len(chain.steps))):
            tested = self._by_prefix.get(chain.steps[:turn])
            step, branch = chain.steps[turn], branches[chain.steps[turn]]
            if tested and branch.words:
                advice = f"change it so that, at line {branch.line}, {branch.words}"
                is_late = branch.seen and self._all_matched and step not in self._on_chains
                note = _LATER_PASS if is_late and branch.kind != "LOOP" else ""
                return _nearest(tested, turn, advice + note)
        if self._fallback:
            return _nearest(self._fallback, None, "it runs this function, on no known chain")
        if self._neighbour:
            advice = f"no test runs this function; that one runs {self._neighbour.function.name}"
            return _nearest(self._neighbour, None, f"{advice}, in the same file")
        return None


def _nearest(tested: Tested, turn: int | None, advice: str) -> Nearest:
    chain_id = tested.chain.id if tested.chain else None
    return Nearest(tested.witness, tested.function.signature, chain_id, turn, advice)
