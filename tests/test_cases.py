"""Each folder of `cases/<lane>/` holds inputs, `args` (one a line) and the expected results.

An absent `expected.stdout` or `expected.stderr` means empty, and an absent `expected.exit` 0.
"""

import shutil
from pathlib import Path

import pytest

CASES = sorted(path.parent for path in Path(__file__).parent.glob("cases/*/*/args"))


def expected(case, name):
    path = case / f"expected.{name}"
    return path.read_bytes().decode() if path.exists() else ""


@pytest.mark.parametrize("case", CASES, ids=lambda p: f"{p.parent.name}/{p.name}")
def test_command_gives_expected_results(case, assay, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(case, tmp_path / "case"))
    run = assay(*(case / "args").read_text(encoding="utf-8").splitlines())
    assert run.stderr == expected(case, "stderr")
    assert run.stdout == expected(case, "stdout")
    assert run.returncode == int(expected(case, "exit") or 0)
