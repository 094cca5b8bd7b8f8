"""The verdict of a run: its output, corrected by what only the runner knows."""

from __future__ import annotations

import re
import signal
from collections.abc import Sequence

from assay.szs.classify import only_result
from assay.szs.ontology import Status
from assay.szs.output.verdict import WITH_CONJECTURE
from assay.szs.result import INTERNAL_ERROR, MULTIPLE_ANSWERS, UNRECOGNIZED_OUTPUT, Result
from assay.szs.runner.problems import Problem
from assay.szs.runner.process import Ending

SEVERAL_CONJECTURES = "several-conjectures"
RACE_LOST = "race-lost"
NOT_RUN = "runner-failure"

_OUR_KILLS = {
    "time": ("timeout", "runner-time", "stopped at the time limit"),
    "memory": ("memory_out", "runner-memory", "stopped at the memory limit"),
    "stop": ("forced", RACE_LOST, "stopped because another prover had answered"),
}
# SIGILL, SIGABRT, SIGBUS, SIGFPE, SIGKILL and SIGSEGV, as a wrapper script passes them on.
_CRASH_CODES = (132, 134, 135, 136, 137, 139)
_WINDOWS_CRASHES = 0xC0000000
_INCOMPLETE_SPASS = re.compile(r"-SOS(?!=0)|-Auto=0")
_AT_THE_LIMIT = 0.98


def judge(
    answers: Sequence[Result],
    ending: Ending,
    problem: Problem,
    command: Sequence[str],
    timeout: float,
) -> Result:
    said = only_result(iter(answers))
    if ending.ended in _OUR_KILLS:
        return _ours(*_OUR_KILLS[ending.ended])
    if ending.ended == "failure":
        return Result(None, INTERNAL_ERROR, f"it could not be run: {ending.reason}", rule=NOT_RUN)
    if crash := _crash(said, ending):
        return Result(error=INTERNAL_ERROR, evidence=crash, rule="runner-crash")
    if said.status in ("gave_up", "unknown") and (ending.seconds or 0) >= _AT_THE_LIMIT * timeout:
        return said._replace(status=Status("timeout"), rule="runner-time")  # CVC4's word for it.
    return _as_posed(said, problem, command) if said.is_success else said


def _crash(said: Result, ending: Ending) -> str | None:
    code = ending.exit_code or 0
    if said.error == INTERNAL_ERROR or (said.status and said.status.is_a("resource_out")):
        return None  # It says why it died. cvc5 aborts at its time limit.
    if code < 0:
        names = {each.value: each.name for each in signal.Signals}
        return f"it died of {names.get(-code, f'signal {-code}')}"
    silent = said.error == UNRECOGNIZED_OUTPUT and not said.rule
    if code in _CRASH_CODES or code >= _WINDOWS_CRASHES or (code and silent):
        return f"it failed with exit code {code}"
    return None


def _as_posed(said: Result, problem: Problem, command: Sequence[str]) -> Result:
    """A prover's Success, as an answer to the question that the problem asks."""
    assert said.status is not None
    if problem.fault:
        return _ours("input_error", problem.fault.code, problem.fault.cause)
    partial = problem.spass_misreads or any(map(_INCOMPLETE_SPASS.match, command))
    if said.rule == "spass-completion" and partial:
        return said._replace(status=Status("gave_up"), rule="spass-incomplete")
    if problem.queries > 1:
        return said._replace(status=None, error=MULTIPLE_ANSWERS)
    if problem.conjectures == 1:
        return said._replace(status=WITH_CONJECTURE.get(said.status, said.status))
    if problem.conjectures and said.status.side == "proved":
        return said._replace(status=Status("unknown"), rule=SEVERAL_CONJECTURES)
    return said


def _ours(status: str, rule: str, evidence: str) -> Result:
    return Result(Status(status), evidence=evidence, rule=rule)
