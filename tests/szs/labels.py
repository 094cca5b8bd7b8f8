"""Our verdicts beside the labels of the outside corpus, for its tests and the benchmark."""

import csv
import json
from typing import NamedTuple

from assay.szs import Status, classify_files, interpret_isabelle_result, per_lemma_results


class Check(NamedTuple):
    name: str
    got: str
    allowed: list

    @property
    def is_right(self):
        return self.got in self.allowed

    @property
    def is_wrong_success(self):
        return not self.is_right and any(Status(each).is_success for each in self.got.split(","))


def table(path):
    with open(path, encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def _verdicts(path, **options):
    results = classify_files(path, **options)
    return ",".join(result.status or f"error:{result.error}" for result in results)


def single_answers(root):
    return [
        Check(
            (root / row["file"]).stem,
            _verdicts(root / row["file"]),
            [row["expected"], *row["also_ok"].split(",")],
        )
        for row in table(root / "expected.tsv")
    ]


def several_answers(root):
    return [
        Check(
            row["file"], _verdicts(root / row["file"], all_answers=True), [row["expected_in_order"]]
        )
        for row in table(root / "expected_multi.tsv")
    ]


def isabelle_answers(root):
    checks = []
    for path in sorted(root.glob("isabelle/*.expected.json")):
        name, label = path.name.partition(".")[0], json.loads(path.read_bytes())
        payload, source = path.with_name(f"{name}.json").read_bytes(), path.with_name(f"{name}.thy")
        theory = source.read_text(encoding="utf-8") if source.exists() else None
        options, lemmas = label.get("options", {}), label.get("lemmas", [])
        whole = interpret_isabelle_result(payload, file=options.get("file"), theory=theory)
        checks.append(Check(name, whole.status, [label["overall"], *label.get("also_ok", [])]))
        for lemma, got in zip(lemmas, per_lemma_results(payload, lemmas, theory=theory, **options)):
            allowed = [lemma["expected"], *lemma.get("also_ok", [])]
            checks.append(Check(f"{name}: {got.name}", got.status, allowed))
    return checks
