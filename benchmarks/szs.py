"""Accuracy, speed and memory of the szs lane: `python -m benchmarks.szs`."""

from __future__ import annotations

import compileall
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import ASSAY, ROOT, corpus, measure, print_table, python
from tests.szs import labels
from tests.szs.synthetic import write_batch

MB = 1024 * 1024
SCAN = "import sys\nfor line in open(sys.argv[1], errors='replace'):\n    'SZS' in line"
CLASSIFY = (*ASSAY, "szs", "classify")
# Each long log is a real one's lines up to the first of these words, over and over, then the rest.
LOGS = (
    ("E's search trace", "e__verbose__trap_atom_csa", b"# No proof found!"),
    ("Vampire's portfolio slices", "vampire__colore__T570", b"Refutation found"),
    ("SPASS's clause listing", "spass__ontohub__spass_resource_out", b"SPASS V"),
    ("iProver's options and statistics", "iprover__tstp__ALG107_1", b"SZS status"),
)


def main() -> None:
    compileall.compile_dir(ROOT / "assay", quiet=1)  # As an installed package is.
    accuracy()
    with tempfile.TemporaryDirectory() as folder:
        print_table(
            "Long logs",
            "`classify` on 200 MB made by repeating a real log's body, against a Python process "
            "that tests each line for `SZS`. The aims are 10 times and 60 MB. The last column is "
            "the time for 200 MB over that for 20 MB.",
            ("log", "times the yardstick", "in CPU time", "peak MB", "ten times the input"),
            list(long_logs(Path(folder, "log.out"))),
        )
        small_file()
        large_report(Path(folder))


def accuracy() -> None:
    root = corpus("szs")
    rows = []
    for name, checks in (
        ("outputs with one answer", labels.single_answers(root)),
        ("outputs with several answers", labels.several_answers(root)),
        ("Isabelle payloads and their lemmas", labels.isabelle_answers(root)),
    ):
        right = sum(check.is_right for check in checks)
        false = [f"`{check.name}`" for check in checks if check.is_wrong_success]
        share = f"{right} of {len(checks)} ({right / len(checks):.1%})"
        rows.append((name, share, ", ".join(false) or "none"))
    method = "Verdicts on the corpus that equal their label, or one of its other honest answers."
    print_table("Accuracy", method, ("input", "right", "wrong Successes"), rows)


def long_logs(path: Path) -> Iterator[tuple[str, ...]]:
    for title, name, marker in LOGS:
        text = corpus("szs", "outputs", f"{name}.txt").read_bytes()
        cut = text.rfind(b"\n", 0, text.index(marker)) + 1
        costs = []
        for size in (20 * MB, 200 * MB):
            with path.open("wb") as file:
                file.writelines([text[:cut]] * (size // cut) + [text[cut:]])
            costs.append(measure([*CLASSIFY, path], repeat=2))
        (short, long), scan = costs, measure(python(SCAN, path), repeat=2)
        yield (
            title,
            f"{long.seconds / scan.seconds:.1f}",
            f"{long.cpu_seconds / scan.cpu_seconds:.1f}",
            f"{long.peak_mb:.0f}",
            f"{long.cpu_seconds / short.cpu_seconds:.1f}",
        )


def small_file() -> None:
    ours = measure([*CLASSIFY, "examples/szs/outputs/e/library_loans.out"], repeat=20)
    idle = measure(python("pass"), repeat=20)
    ratios = (f"{ours.seconds / idle.seconds:.1f}", f"{ours.cpu_seconds / idle.cpu_seconds:.1f}")
    method = "`classify` on one proof of E's, against `python -c pass`. The aim is 5 times."
    print_table("One small file", method, ("times the yardstick", "in CPU time"), [ratios])


def large_report(folder: Path) -> None:
    records, page = folder / "runs.jsonl", folder / "page.html"
    rows = []
    for problems in (2_500, 25_000):
        write_batch(records, problems)
        cost = measure([*ASSAY, "szs", "report", records, "--out", page], repeat=1)
        size = page.stat().st_size / MB
        rows.append(
            (f"{problems:,}", f"{cost.cpu_seconds:.1f}", f"{cost.peak_mb:.0f}", f"{size:.1f}")
        )
    method = "`report` on made-up records of five provers."
    print_table("The report", method, ("problems", "CPU seconds", "peak MB", "page MB"), rows)


if __name__ == "__main__":
    main()
