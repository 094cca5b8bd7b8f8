"""Provers on problems: what is run, what is taken from an earlier batch, and what clashes."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from typing import Callable, NamedTuple

from assay.core.diagnostics import Diagnostic, StrPath, Warn, error, ignore
from assay.core.output import refuse_overwrite
from assay.core.progress import Advance, progress
from assay.core.workers import default_jobs
from assay.szs.clashes import Clash, find_clash
from assay.szs.records import RunRecord
from assay.szs.result import INPUT_ERROR, PROVER_NOT_FOUND
from assay.szs.runner.attempt import Attempt, Limits, describe, identified
from assay.szs.runner.installed import Installed, choose_provers
from assay.szs.runner.journal import Journal
from assay.szs.runner.judgement import NOT_RUN, RACE_LOST, SEVERAL_CONJECTURES
from assay.szs.runner.problems import Problem, find_problems, read_problem
from assay.szs.runner.process import Leash
from assay.szs.runner.provers import known_provers

_WAKE_SECONDS = 0.5  # On Windows, Ctrl-C does not interrupt a wait.


class Batch(NamedTuple):
    """What `run_provers` found. Read the fields by name: later releases may add more."""

    records: list[RunRecord]  # By problem, then by prover.
    clashes: list[Clash]
    resumed: int  # How many of the records an earlier batch had made.


def run_provers(
    problems: StrPath | Iterable[StrPath],
    provers: str | Sequence[str] | None = None,
    *,
    timeout: float = 60,
    memory: int | None = None,
    jobs: int | None = None,
    race: bool = False,
    tptp_root: StrPath | None = None,
    config: StrPath | None = None,
    out: StrPath | None = None,
    on_record: Callable[[RunRecord], None] | None = None,
    warn: Warn = ignore,
) -> Batch:
    """Run `provers`, or else those installed, on these files and folders of problems.

    Each run gets `timeout` seconds by the wall clock and `memory` MB. Its record is appended to
    `out` and passed to `on_record` as it ends; runs that `out` already holds are not repeated.
    """
    if not timeout > 0 or any(each is not None and each < 1 for each in (memory, jobs)):
        raise ValueError("timeout, memory and jobs must be positive")
    if tptp_root is not None and not os.path.isdir(tptp_root):
        raise error(tptp_root, "not-a-folder", "no such folder", "name the one that holds Axioms/")
    paths = find_problems(
        [problems] if isinstance(problems, (str, os.PathLike)) else problems, warn
    )
    if out is not None:
        refuse_overwrite(out, [*paths, *filter(None, [config])])
    names = [provers] if isinstance(provers, str) else provers
    tools = choose_provers(known_provers(config, warn), names, warn)
    limits = Limits(float(timeout), memory)
    if memory and not limits.enforces_memory:
        _warn_of_memory(tools, warn)
    # A race is one only if all start together.
    jobs = jobs or max(default_jobs(), len(tools) if race else 1)
    journal = Journal(out, warn)
    with progress("running provers", len(paths)) as advance:
        scheduler = _Scheduler(tools, bool(names), limits, race, journal, on_record, warn, advance)
        return scheduler.run(paths, None if tptp_root is None else os.fspath(tptp_root), jobs)


@dataclass
class _Heat:
    """The runs of one problem."""

    path: str
    leash: Leash = field(default_factory=Leash)
    records: list[RunRecord] = field(default_factory=list)
    running: int = 0


@dataclass
class _Scheduler:
    tools: Sequence[Installed]
    named: bool  # The user chose the provers, so each gets every problem.
    limits: Limits
    race: bool
    journal: Journal
    on_record: Callable[[RunRecord], None] | None
    warn: Warn
    advance: Advance
    _running: dict[Future[RunRecord | None], _Heat] = field(default_factory=dict)
    _heats: list[_Heat] = field(default_factory=list)
    _clashes: dict[str, Clash] = field(default_factory=dict)
    _resumed: int = 0

    def run(self, paths: Sequence[str], tptp_root: str | None, jobs: int) -> Batch:
        with ThreadPoolExecutor(jobs) as pool:
            try:
                for path in paths:
                    self._begin(read_problem(path, tptp_root), pool)
                    while len(self._running) > jobs:
                        self._collect()
                while self._running:
                    self._collect()
            finally:
                for heat in self._heats:
                    heat.leash.cut()
        records = [record for heat in self._heats for record in heat.records]
        clashes = [self._clashes[path] for path in paths if path in self._clashes]
        return Batch(records, clashes, self._resumed)

    def _begin(self, problem: Problem, pool: ThreadPoolExecutor) -> None:
        heat = _Heat(problem.path)
        self._heats.append(heat)
        if problem.fault:
            self.warn(problem.fault)
        if (problem.conjectures or 0) > 1:
            cause = f"provers read its {problem.conjectures} conjectures as any one of them"
            remedy = "join them with & or split the file, since no proof of it is reported"
            self.warn(Diagnostic(problem.path, 0, SEVERAL_CONJECTURES, cause, remedy))
        attempts = self._attempts(problem)
        planned = [each.planned for each in attempts] or [self._unattempted(problem)]
        earlier = [self.journal.earlier(each) for each in planned]
        won = self.race and any(record and record.is_success for record in earlier)
        for at, (plan, record) in enumerate(zip(planned, earlier)):
            if record and (won or record.rule not in (RACE_LOST, NOT_RUN)):
                self._resumed += 1
                self._add(heat, record, new=False)
            elif not plan.command:
                self._add(heat, plan)
            elif not won:
                heat.running += 1
                self._running[pool.submit(self._run, attempts[at], heat.leash)] = heat
        if not heat.running:
            self._finish(heat)

    def _attempts(self, problem: Problem) -> list[Attempt]:
        return [
            Attempt(problem, tool, self.limits, self.journal)
            for tool in self.tools
            if problem.language and (self.named or problem.language in tool.prover.languages)
        ]

    def _unattempted(self, problem: Problem) -> RunRecord:
        fault, failure = problem.fault, INPUT_ERROR
        if fault is None or problem.language:
            cause = f"prover_not_found: no installed prover is known to read {problem.language}"
            remedy = "install one (Vampire reads all of TPTP, Z3 SMT-LIB), or try one with --prover"
            fault = Diagnostic(problem.path, 0, "prover-not-found", cause, remedy)
            failure = PROVER_NOT_FOUND
            self.warn(fault)
        record = describe(problem, self.journal)
        return identified(record._replace(error=failure, evidence=fault.cause, rule=fault.code))

    def _run(self, attempt: Attempt, leash: Leash) -> RunRecord | None:
        record = attempt.run(leash)
        if self.race and record and record.is_success:
            leash.cut()
        return record

    def _collect(self) -> None:
        for future in wait(self._running, _WAKE_SECONDS, FIRST_COMPLETED).done:
            heat = self._running.pop(future)
            heat.running -= 1
            if record := future.result():
                self._add(heat, record)
            if not heat.running:
                self._finish(heat)

    def _add(self, heat: _Heat, record: RunRecord, new: bool = True) -> None:
        if new:
            self.journal.append(record)
        heat.records.append(record)
        if self.on_record:
            self.on_record(record)

    def _finish(self, heat: _Heat) -> None:
        heat.leash.cut()
        self.advance(1)
        order: dict[str | None, int] = {tool.prover.name: at for at, tool in enumerate(self.tools)}
        heat.records.sort(key=lambda record: order.get(record.prover, 0))
        if clash := find_clash(heat.path, heat.records):
            self._clashes[heat.path] = clash
            self.warn(clash.diagnostic())


def _warn_of_memory(tools: Sequence[Installed], warn: Warn) -> None:
    cause = "memory limits are enforced on Linux only, so this one goes to each prover's own flag"
    unlimited = [tool.prover.name for tool in tools if not tool.prover.memory]
    if unlimited:
        cause += f", and none is known for {', '.join(unlimited)}"
    warn(Diagnostic("--memory", 0, "memory-not-enforced", cause, "watch the machine's memory"))
