"""What one Isabelle message signals. Words from two messages are never put together."""

from __future__ import annotations

import re

from assay.szs.isabelle.payload import Message

COUNTEREXAMPLE = "isabelle-counterexample"
MODEL = "isabelle-model"
PROOF_FOUND = "isabelle-proof-found"
CLOSING_PROOF = "isabelle-try-this"
ONE_SUBGOAL = "isabelle-one-subgoal"
COMPLETED = "isabelle-theorem"
ERROR = "isabelle-error"
TIMEOUT = "isabelle-timeout"
OUT_OF_MEMORY = "isabelle-out-of-memory"

_FINDER = r"(?:Auto )?(?:Nitpick|Quickcheck) found a (?:quasi genuine )?"
_TOOL = r"(?:\S{1,60}: )?(?:\S{1,60} )?"
_TRY = rf"{_TOOL}(?:Try this|Found proof):"
_PROOF_END = r"\s(?:by|done)\b"

# These match at the start of a line. A space stands for any white space: Isabelle wraps lines.
_FINDINGS = {
    COUNTEREXAMPLE: rf"{_FINDER}counterexample",
    MODEL: rf"{_FINDER}model",
    PROOF_FOUND: rf"{_TOOL}(?:(?<!not\s)found a proof|Found proof)\b|Proof found\b",
    CLOSING_PROOF: rf"{_TRY}.{{0,2000}}{_PROOF_END}",
    ONE_SUBGOAL: rf"{_TRY}(?!.{{0,2000}}{_PROOF_END})",
}
_LIMITS = {
    TIMEOUT: r"\b(?:[Tt]imed out|TIMEOUT|ran out of time)\b|\ATimeout\b",
    OUT_OF_MEMORY: r"\b(?:[Oo]ut of memory|Run out of store)\b",
}
_FINDING_PATTERNS = {
    signal: re.compile("^(?:" + pattern.replace(" ", r"\s+") + ")", re.MULTILINE)
    for signal, pattern in _FINDINGS.items()
}
_LIMIT_PATTERNS = {
    signal: re.compile(pattern.replace(" ", r"\s+")) for signal, pattern in _LIMITS.items()
}
_THEOREM = re.compile(r"\s*theorem\s")
_GOAL_STATE = re.compile(r"^(?:goal\b|proof \()", re.MULTILINE)  # The user's own terms follow.
_SUGGESTION = re.compile(r"^((?:\S{1,60} )?Try this:.*(?:\n(?!\S{1,60}: |Done).+)*)", re.MULTILINE)


def signals(message: Message) -> list[str]:
    failed = message.kind == "error"
    if _THEOREM.match(message.text) and not failed:
        return [COMPLETED] if message.kind != "warning" else []
    text = _GOAL_STATE.split(message.text, maxsplit=1)[0].strip()
    limits = [signal for signal, pattern in _LIMIT_PATTERNS.items() if pattern.search(text)]
    if failed:
        return [ERROR, *limits]
    text = _SUGGESTION.sub(lambda found: found[1].replace("\n", " "), text)
    return [signal for signal, found in _FINDING_PATTERNS.items() if found.search(text)] + limits
