"""Records to a table of problems by provers, and what each prover scores in it.

A Success on a problem with a contradiction is disputed, and earns nothing: which side is right
cannot be told from the records.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import PurePosixPath
from typing import NamedTuple

from assay.core.diagnostics import Diagnostic, Warn
from assay.szs.clashes import Clash, find_clash
from assay.szs.ontology import Status
from assay.szs.output.runs import problem_name
from assay.szs.records import RunRecord
from assay.szs.result import MULTIPLE_ANSWERS

UNNAMED = "(unnamed)"
OUTCOMES = ("proved", "refuted", "other", "disputed", "limit", "gave_up", "error")
SOLVED = OUTCOMES[:3]
_PLACEHOLDER_NAMES = ("theBenchmark", "unknown", "<stdin>")  # StarExec's, Vampire's and cvc5's.


class Row(NamedTuple):
    problem: str
    cells: Mapping[str, RunRecord]  # By prover.
    clash: Clash | None
    declared: Status | None
    not_run: str | None  # Why no prover was given it.

    @property
    def solvers(self) -> list[str]:
        return [] if self.clash else [name for name, run in self.cells.items() if run.is_success]

    def outcome(self, prover: str) -> str:
        """One of `OUTCOMES`."""
        run = self.cells[prover]
        if run.status is None:
            return "gave_up" if run.answers else "error"
        if run.status.is_success:
            return "disputed" if self.clash else run.status.side or "other"
        if run.status.is_a("resource_out"):
            return "limit"
        return "error" if run.status.is_a("error") else "gave_up"


class Score(NamedTuple):
    prover: str
    outcomes: Counter[str]
    unique: int  # Solved by this prover alone.
    times: list[float]  # Of the solved problems that have one, in rising order.

    @property
    def solved(self) -> int:
        return sum(self.outcomes[each] for each in SOLVED)


class Comparison(NamedTuple):
    rows: list[Row]  # Contradictions first, then by name.
    scores: list[Score]  # The best first.
    best_times: list[
        float
    ]  # Of the virtual best prover, which picks the quickest for each problem.


def compare(sources: Mapping[str, Iterable[RunRecord]], warn: Warn) -> Comparison:
    """`sources` holds the records of each file, by its path."""
    current = {path: _current(records) for path, records in sources.items()}
    rows = [_row(name, runs) for name, runs in _by_problem(_with_columns(current)).items()]
    rows.sort(key=lambda row: (row.clash is None, row.problem))
    runs = sum(not _is_not_run(record) for records in current.values() for record in records)
    if repeats := runs - sum(len(row.cells) for row in rows):
        cause = f"{repeats:,} records repeat a prover and problem, and only the best is shown"
        remedy = "if they differ, name them with --layout when you classify"
        warn(Diagnostic(next(iter(sources)), 0, "repeated-runs", cause, remedy))
    scores, best_times = _scores(rows)
    return Comparison(rows, scores, best_times)


def _current(records: Iterable[RunRecord]) -> list[RunRecord]:
    """Without the runs that were made again, and those of a problem that has changed since."""
    latest: dict[tuple[str | None, ...], RunRecord] = {}
    newest: dict[str, RunRecord] = {}
    for record in _scripts_joined(records):
        latest[record.file, record.prover, record.problem] = newest[record.file] = record
    return [
        record
        for record in latest.values()
        if record.problem_sha256 == newest[record.file].problem_sha256
    ]


def _scripts_joined(records: Iterable[RunRecord]) -> Iterator[RunRecord]:
    """`classify --all` gives a line for each query of a script, and they may well differ."""
    for _, group in groupby(records, key=lambda each: (each.file, each.prover, each.problem)):
        *earlier, last = group
        if earlier and last.id is None and len({each.line for each in (*earlier, last)}) > 1:
            answers = tuple(each.status for each in (*earlier, last))
            last = last._replace(status=None, error=MULTIPLE_ANSWERS, answers=answers)
        yield last


def _with_columns(sources: Mapping[str, Sequence[RunRecord]]) -> list[RunRecord]:
    """A prover that ran the same problems for several files gets a column for each file."""
    seen = Counter(
        each for runs in sources.values() for each in {(r.prover, _name(r)) for r in runs}
    )
    split = {prover for (prover, _), files in seen.items() if files > 1}
    stems = {path: PurePosixPath(path).stem for path in sources}
    labels = stems if len(set(stems.values())) == len(stems) else {path: path for path in sources}
    return [
        run._replace(prover=f"{run.prover or UNNAMED} ({labels[path]})")
        if run.prover in split and not _is_not_run(run)
        else run
        for path, runs in sources.items()
        for run in runs
    ]


def _name(record: RunRecord) -> str:
    if record.id:
        return record.problem or record.file
    name = problem_name(record.problem or "")
    if name and name not in _PLACEHOLDER_NAMES:
        return name
    return problem_name(PurePosixPath(record.file.removesuffix(".gz")).stem) or UNNAMED


def _by_problem(records: Iterable[RunRecord]) -> dict[str, list[RunRecord]]:
    """Problems go by name. Those that share a name and differ in text go by their paths."""
    by_name: dict[str, dict[str | None, list[RunRecord]]] = defaultdict(dict)
    for record in records:
        by_name[_name(record)].setdefault(record.problem_sha256, []).append(record)
    problems: dict[str, list[RunRecord]] = {}
    for name, texts in by_name.items():
        ambiguous = len(texts.keys() - {None}) > 1
        for digest, runs in texts.items():
            label = runs[0].file if ambiguous and digest else name
            if ambiguous and label in problems:
                label += f" ({(digest or '')[:8]})"
            problems.setdefault(label, []).extend(runs)
    return problems


def _row(name: str, runs: Sequence[RunRecord]) -> Row:
    best_last = sorted(runs, key=lambda run: (run.is_success, -(run.seconds or 0)))
    cells = {run.prover or UNNAMED: run for run in best_last if not _is_not_run(run)}
    not_run = None if cells else runs[0].evidence
    declared = next((run.declared_status for run in runs if run.declared_status), None)
    return Row(name, cells, find_clash(name, runs), declared, not_run)


def _is_not_run(record: RunRecord) -> bool:
    return record.id is not None and record.prover is None


def _scores(rows: Iterable[Row]) -> tuple[list[Score], list[float]]:
    outcomes: dict[str, Counter[str]] = defaultdict(Counter)
    unique: Counter[str] = Counter()
    times: dict[str, list[float]] = defaultdict(list)
    best_times = []
    for row in rows:
        for prover in row.cells:
            outcomes[prover][row.outcome(prover)] += 1
        solvers = row.solvers
        if len(solvers) == 1:
            unique[solvers[0]] += 1
        timed = {name: took for name in solvers if (took := row.cells[name].seconds) is not None}
        for name, took in timed.items():
            times[name].append(took)
        if timed:
            best_times.append(min(timed.values()))
    scores = [Score(name, outcomes[name], unique[name], sorted(times[name])) for name in outcomes]
    scores.sort(key=lambda score: (-score.solved, sum(score.times), score.prover))
    return scores, sorted(best_times)
