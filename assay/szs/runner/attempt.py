"""One prover on one problem: what would be run, and the record of running it."""

from __future__ import annotations

import hashlib
import json
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import NamedTuple

from assay.szs.classify import iter_results
from assay.szs.ontology import Status
from assay.szs.records import RunRecord
from assay.szs.result import MULTIPLE_ANSWERS, PROVER_NOT_FOUND, Result
from assay.szs.runner.installed import Installed
from assay.szs.runner.journal import Journal
from assay.szs.runner.judgement import judge
from assay.szs.runner.problems import Problem
from assay.szs.runner.process import Leash, run_program
from assay.szs.runner.provers import SMT_LIB, arguments

MAX_ANSWERS = 10_000  # Recorded for one script.


class Limits(NamedTuple):
    seconds: float
    megabytes: int | None
    enforces_memory: bool = sys.platform.startswith("linux")


class Attempt:
    def __init__(self, problem: Problem, tool: Installed, limits: Limits, journal: Journal) -> None:
        self._problem, self._tool, self._limits, self._journal = problem, tool, limits, journal
        self._words: tuple[str, ...] = ()
        base = describe(problem, journal)._replace(
            prover=tool.prover.name,
            version=tool.version,
            time_limit=limits.seconds,
            memory_limit_mb=limits.megabytes,
        )
        language = problem.language or ""
        if tool.program is None:
            why = f"{tool.absence.cause}; {tool.absence.remedy}"
            base = base._replace(error=PROVER_NOT_FOUND, evidence=why)
        elif all((each == SMT_LIB) != (language == SMT_LIB) for each in tool.prover.languages):
            why = f"{tool.prover.name} does not read {language}"
            base = base._replace(status=Status("inappropriate"), evidence=why, rule="language")
        else:
            flag = not limits.enforces_memory
            asked = (language, problem.queries, limits.seconds, limits.megabytes, flag)
            self._words = arguments(tool.prover, *asked)
        # The record as it stands before the run. It is final if nothing can be started.
        self.planned = identified(base._replace(command=self._command(base.file)))

    def run(self, leash: Leash) -> RunRecord | None:
        """None if the leash was cut before the prover started."""
        seconds, megabytes, enforces_memory = self._limits
        if leash.is_cut:
            return None
        with _posed(self._problem) as path:
            command = [self._tool.program or "", *self._command(path)[1:]]
            run = run_program(command, leash, seconds, megabytes if enforces_memory else 0, _read)
        if run is None:
            return None
        answers, transcript, ending = run
        verdict = judge(answers, ending, self._problem, command, seconds)
        several = verdict.error == MULTIPLE_ANSWERS and self._problem.queries > 1
        return self.planned._replace(
            status=verdict.status,
            error=verdict.error,
            line=verdict.line,
            evidence=verdict.evidence,
            rule=verdict.rule,
            prover_status=answers[0].status if len(answers) == 1 else None,
            answers=tuple(answer.status for answer in answers) if several else (),
            exit_code=ending.exit_code,
            seconds=ending.seconds,
            cpu_seconds=ending.cpu_seconds,
            peak_memory_mb=ending.peak_memory_mb,
            output=self._journal.keep_output(self.planned, transcript.kept),
            output_bytes=transcript.size,
        )

    def _command(self, path: str) -> tuple[str, ...]:
        return tuple(word.replace("{problem}", path) for word in self._words)


def describe(problem: Problem, journal: Journal) -> RunRecord:
    """The part of a record that the problem alone decides."""
    return RunRecord(
        file=journal.stored_path(problem.path),
        problem=problem.name,
        declared_status=problem.declared,
        conjectures=problem.conjectures,
        problem_sha256=problem.sha256,
    )


def identified(record: RunRecord) -> RunRecord:
    """`record` with its id. The program goes by its version, since its path depends on ours."""
    asked = [record.file, record.problem_sha256, record.prover, record.version, record.command[1:]]
    asked_json = json.dumps([*asked, record.time_limit, record.memory_limit_mb, record.evidence])
    return record._replace(id=hashlib.sha256(asked_json.encode()).hexdigest()[:16])


def _read(blocks: Iterator[bytes]) -> list[Result]:
    return list(islice(iter_results(blocks), MAX_ANSWERS))


@contextmanager
def _posed(problem: Problem) -> Iterator[str]:
    """The path that the prover is given."""
    if problem.prepared is None:
        yield os.path.join(os.curdir, problem.path) if problem.path[0] == "-" else problem.path
        return
    with tempfile.TemporaryDirectory(prefix="assay-") as folder:
        path = os.path.join(folder, os.path.basename(problem.path))
        with open(path, "wb") as file:
            file.write(problem.prepared)
        yield path
