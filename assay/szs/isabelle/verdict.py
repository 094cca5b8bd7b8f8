"""Isabelle's messages to a verdict. Any error cancels a proof; a counterexample stands."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Union

from assay.core.diagnostics import error
from assay.szs.isabelle import signals as signal
from assay.szs.isabelle.doubt import SORRY, Doubts
from assay.szs.isabelle.payload import Message, Payload, PayloadSource, read_payload
from assay.szs.isabelle.theory import LemmaSpec, Theory, words_of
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
# After one of these, the goal that Sledgehammer sees may be only a step of the lemma.
_STEPS = frozenset({"have", "hence", "show", "thus", "obtain", "subgoal"})
_EVIDENCE_LENGTH = 300
_UNFINISHED = "isabelle-unfinished"
_WHY_UNFINISHED = "a proof is reported, but it is unfinished or may rest on an unproved lemma"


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
    # Only `file` excuses an error, and not one with no place.
    messages += [each for each in everything if each.kind == "error" and None in (file, each.file)]
    barred = _PROOFS if payload.cut_short else frozenset()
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
    placed = [each for each in _messages(payload, file, text) if each.line is not None]
    placed.sort(key=lambda message: message.line or 0)
    lines = [(message.line or 0) - offset for message in placed]
    error_lines = [line for line, message in zip(lines, placed) if message.kind == "error"]
    doubts = Doubts(text, error_lines) if text else None
    results = []
    for spec in specs:
        bucket = placed[bisect_left(lines, spec.range.start) : bisect_left(lines, spec.range.stop)]
        barred = _PROOFS if payload.cut_short else frozenset()
        if text and doubts:
            barred |= _barred(text.words(spec.range), spec.range.start, bucket, doubts)
        # The line is one of the generated theory, and would mislead about the caller's source.
        results.append(LemmaResult(spec.name, _decide(bucket, barred)._replace(line=None)))
    return results


def _messages(payload: Payload, file: str | None, text: Theory | None) -> list[Message]:
    messages = payload.messages + payload.errors
    if file is None and text is not None and text.name:
        own = f"/{text.name}.thy"
        if payload.covers(own):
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


def _barred(
    words: frozenset[str], line: int, messages: Iterable[Message], doubts: Doubts
) -> frozenset[str]:
    """The signals that prove nothing about the lemma on this line, with these words in its text."""
    if doubts.may_rest_on_one(words, line):
        return _PROOFS
    barred = frozenset({signal.COMPLETED} if words & SORRY or "oops" in words else ())
    suggestions = [each.text for each in messages if signal.CLOSING_PROOF in signal.signals(each)]
    if words & _STEPS or doubts.may_rest_on_one(words_of(" ".join(suggestions)), line):
        return barred | _SEARCHES
    return barred


def _barred_overall(text: Theory, results: Sequence[LemmaResult]) -> frozenset[str]:
    """A theory with a `sorry` is not proved, unless Sledgehammer found the missing proof."""
    proved = [spec for spec, each in zip(text.lemmas, results) if each.status == "theorem"]
    covered = {line for spec in proved for line in spec.range}
    if not covered.issuperset(text.lines_with(SORRY)):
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
