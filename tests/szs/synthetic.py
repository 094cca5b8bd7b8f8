"""Records of a large batch that never ran, for the report's tests and benchmark."""

import json
import random

from assay.szs import RunRecord

PROVERS = {
    "vampire": 0.0,
    "e": 0.7,
    "cvc5": 1.5,
    "spass": 2.0,
    "cvc4": 2.3,
}  # And how slow each is.
LIMIT = 60.0


def write_batch(path, problems):
    """Every 5,000th problem has a prover that contradicts the rest."""
    chance = random.Random(1)
    with open(path, "w", encoding="utf-8") as file:
        for number in range(problems):
            name = f"{('ALG', 'GRP', 'SET', 'SWV', 'NUM')[number % 5]}{number:05}+1"
            truth = "counter_satisfiable" if chance.random() < 0.2 else "theorem"
            hardness = chance.gauss(0, 3.5)
            for prover, slowness in PROVERS.items():
                seconds = 0.01 + 2.718 ** (hardness + slowness + chance.gauss(0, 2))
                status = "timeout" if seconds > LIMIT else truth
                if chance.random() < 0.03 * slowness:
                    status = "gave_up"
                if number % 5000 == 7 and prover == "spass":
                    status = "theorem" if truth != "theorem" else "counter_satisfiable"
                record = _record(name, prover, status, round(min(seconds, LIMIT), 3))
                file.write(json.dumps(record._replace(declared_status=truth).to_json()) + "\n")


def _record(name, prover, status, seconds):
    file = f"Problems/{name[:3]}/{name}.p"
    return RunRecord(
        file=file,
        status=status,
        prover=prover,
        problem=name,
        line=3,
        evidence=f"% SZS status {status.title().replace('_', '')} for {name}",
        rule="status-line",
        seconds=seconds,
        command=(prover, "--limit=60", file),
        version=f"{prover} 1.0",
        cpu_seconds=seconds,
        peak_memory_mb=40.5,
        time_limit=LIMIT,
        output=f"runs.outputs/{prover}/{name}.out",
        problem_sha256=name,
        id=f"{prover}{name}",
    )
