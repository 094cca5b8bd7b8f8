"""Isabelle's messages to a verdict. Any error cancels a proof; a counterexample stands."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Union

from assay.core.diagnostics import error
from assay.szs.isabelle import signals as signal
from assay.szs.isabelle.payload import Message, Payload, PayloadSource, read_payload
from assay.szs.isabelle.theory import LemmaSpec, Theory
from assay.szs.ontology import Status
from assay.szs.result import INTERNAL_ERROR, Result

SpecSource = Union[LemmaSpec, Mapping[str, object], Sequence[object]]

# The first signal that is present decides.
PRECEDENCE = (
    (signal.COUNTEREXAMPLE, "counter_satisfiable"),
    (signal.CLOSING_PROOF, "theorem"),
    (signal.PROOF_FOUND, "theorem"),
    (signal.MODEL, "satisfiable"),
    (signal.COMPLETED, "theorem"),
    (signal.TIMEOUT, "timeout"),
    (signal.OUT_OF_MEMORY, "memory_out"),
    (signal.ERROR, "gave_up"),
    (signal.ONE_SUBGOAL, "gave_up"),
)
_SEARCHES = frozenset({signal.CLOSING_PROOF, signal.PROOF_FOUND})
_PROOFS = _SEARCHES | {signal.COMPLETED}
_SORRY = frozenset({"sorry", "\\<proof>"})
# After one of these, the goal that Sledgehammer sees may be only a step of the lemma.
_STEPS = frozenset({"have", "hence", "show", "thus", "obtain", "subgoal"})
_EVIDENCE_LENGTH = 300
_UNFINISHED = "isabelle-unfinished"
_WHY_UNFINISHED = "a proof is reported, but it rests on a sorry or leaves part of the goal open"


class LemmaResult(NamedTuple):
    name: str | None  # As the spec gave it, never taken from a message.
    result: Result

    @property
    def status(self) -> Status | None:
        return self.result.status


def interpret_isabelle_result(
    payload: PayloadSource,
    *,
    file: str | None = None,
    theory: str | None = None,
    line_offset: int | None = None,
) -> Result:
    """One verdict for a whole payload.

    `file` keeps only the messages of the file whose path ends so. `theory` is that file's text,
    which alone shows a `sorry`. `line_offset` is 1 if that text has no header, unless given.
    """
    return whole_result(read_payload(payload), file, theory, line_offset)


def per_lemma_results(
    payload: PayloadSource,
    lemma_specs: Iterable[SpecSource],
    *,
    file: str | None = None,
    line_offset: int = 0,
    theory: str | None = None,
) -> list[LemmaResult]:
    """A verdict for each lemma, from the messages whose line, less `line_offset`, is in its range.

    A spec is a `LemmaSpec`, or a name and a range as a pair or a mapping; `[first, last]` counts
    both ends. `file` and `theory` are as in `interpret_isabelle_result`.
    """
    specs = [_spec(each) for each in lemma_specs]
    return lemma_results(read_payload(payload), specs, file, theory, line_offset)


def whole_result(
    payload: Payload, file: str | None, theory: str | None, line_offset: int | None
) -> Result:
    if payload.failure is not None:
        return Result(error=INTERNAL_ERROR, evidence=payload.failure, rule="isabelle-failed")
    text = Theory(theory) if theory is not None else None
    messages = _messages(payload, file, text)
    everything = payload.messages + payload.errors
    # Only `file` excuses an error, and not one with no place, or a failure that none explains.
    messages += [each for each in everything if each.kind == "error" and None in (file, each.file)]
    unexplained = not payload.ok and all(each.kind != "error" for each in everything)
    barred = _PROOFS if unexplained else frozenset()
    if text is not None:
        offset = int(text.name is None) if line_offset is None else line_offset
        barred |= _barred_overall(text, lemma_results(payload, text.lemmas, file, theory, offset))
    return _decide(messages, barred)


def lemma_results(
    payload: Payload, specs: Sequence[LemmaSpec], file: str | None, theory: str | None, offset: int
) -> list[LemmaResult]:
    if payload.failure is not None:
        return [LemmaResult(spec.name, whole_result(payload, None, None, 0)) for spec in specs]
    theory = theory if theory is not None or not specs else specs[0].theory
    text = Theory(theory) if theory is not None else None
    admitted = _admitted_names(text) if text else set()
    placed = [each for each in _messages(payload, file, text) if each.line is not None]
    placed.sort(key=lambda message: message.line or 0)
    lines = [(message.line or 0) - offset for message in placed]
    results = []
    for spec in specs:
        bucket = placed[bisect_left(lines, spec.range.start) : bisect_left(lines, spec.range.stop)]
        barred = _barred(text.words(spec.range), spec.name, admitted) if text else frozenset()
        # The line is one of the generated theory, and would mislead about the caller's source.
        results.append(LemmaResult(spec.name, _decide(bucket, barred)._replace(line=None)))
    return results


def _messages(payload: Payload, file: str | None, text: Theory | None) -> list[Message]:
    messages = payload.messages + payload.errors
    if file is None and text is not None and text.name:
        own = f"/{text.name}.thy"
        if any(message.is_from(own) for message in messages):
            return [each for each in messages if each.is_from(own) or each.file is None]
    return [message for message in messages if file is None or message.is_from(file)]


def _decide(messages: Iterable[Message], barred: frozenset[str]) -> Result:
    first: dict[str, Message] = {}
    for message in messages:
        for each in signal.signals(message):
            first.setdefault(each, message)
    if signal.ERROR in first:
        barred |= _PROOFS
    if signal.ONE_SUBGOAL in first:
        barred |= {signal.PROOF_FOUND}
    for rule, status in PRECEDENCE:
        if rule in first and rule not in barred:
            evidence = " ".join(first[rule].text.split())[:_EVIDENCE_LENGTH]
            return Result(Status(status), None, evidence, first[rule].line, rule, "isabelle")
    nothing = Result(Status("gave_up"), rule="isabelle-no-verdict", prover="isabelle")
    return nothing._replace(evidence=_WHY_UNFINISHED, rule=_UNFINISHED) if first else nothing


def _barred(words: frozenset[str], name: str | None, admitted: set[str]) -> frozenset[str]:
    """The signals that prove nothing about a lemma with these words in its text."""
    cites_sorry = any(word in admitted and word != name for word in words)
    unfinished = words & _SORRY or "oops" in words or cites_sorry
    barred = frozenset({signal.COMPLETED} if unfinished else ())
    return barred | _SEARCHES if words & _STEPS or cites_sorry else barred


def _admitted_names(text: Theory) -> set[str]:
    """The lemmas that end in `sorry`, and those that cite one."""
    names: set[str] = set()
    for lemma in text.lemmas:
        words = text.words(lemma.range)
        if lemma.name and (words & _SORRY or not words.isdisjoint(names)):
            names.add(lemma.name)
    return names


def _barred_overall(text: Theory, results: Sequence[LemmaResult]) -> frozenset[str]:
    """A theory with a `sorry` is not proved, unless Sledgehammer found the missing proof."""
    proved = [spec for spec, each in zip(text.lemmas, results) if each.status == "theorem"]
    covered = {line for spec in proved for line in spec.range}
    if not covered.issuperset(text.lines_with(_SORRY)):
        return _PROOFS
    withheld = any(each.result.rule == _UNFINISHED for each in results)
    return _PROOFS if withheld and not proved else frozenset()


def _spec(source: SpecSource) -> LemmaSpec:
    if isinstance(source, LemmaSpec):
        return LemmaSpec(source.name, _lines(source.range), source.theory)
    name, span = (
        (source.get("name"), source.get("range")) if isinstance(source, Mapping) else source
    )
    return LemmaSpec(None if name is None else str(name), _lines(span))


def _lines(span: object) -> range:
    if isinstance(span, range):
        return span
    if isinstance(span, (list, tuple)) and [type(end) for end in span] == [int, int]:
        return range(span[0], span[1] + 1)
    cause = f"{span!r} is not a range of lines"
    raise error("lemma_specs", "bad-range", cause, "give a range, or the first and last line")
