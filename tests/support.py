"""What tests of every lane share: paths, the command, and things that a machine may lack."""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from assay.cli import LANES, build_parser

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = ROOT / "examples"
SHARED = ROOT.parent / "shared"


def lacking(reason):
    """Skip on a user's machine. CI has everything, so there it is a failure."""
    if os.environ.get("CI"):
        pytest.fail(f"{reason}, and CI may not skip", pytrace=False)
    pytest.skip(reason)


def shared(*parts):
    """A path in the outside corpus, which does not ship with the project."""
    if not SHARED.is_dir():
        lacking("needs the corpus of real inputs in ../shared")
    return SHARED.joinpath(*parts)


def shared_files(pattern):
    """Parameters for one test per corpus file, to be passed to `shared`, even with no corpus."""
    found = sorted(path.relative_to(SHARED).as_posix() for path in SHARED.glob(pattern))
    return found if SHARED.is_dir() else [pattern]


def program(*names):
    """The path of the first of these programs that is installed."""
    return next(filter(None, map(shutil.which, names)), None) or lacking(f"needs {names[0]}")


def command_env(**changes):
    return {**os.environ, "PYTHONPATH": str(ROOT), **changes}


def run_assay(*args, cwd=ROOT, stdin=b"", env=None, **options):
    """Run the command in a process of its own. `stdout` and `stderr` come back as text."""
    run = subprocess.run(
        [sys.executable, "-m", "assay", *map(str, args)],
        cwd=cwd,
        input=stdin,
        env=command_env(**(env or {})),
        capture_output=True,
        check=False,
        **options,
    )
    run.stdout, run.stderr = run.stdout.decode(), run.stderr.decode()
    assert "Traceback (most recent call last)" not in run.stderr, run.stderr
    return run


def command_parsers():
    """The parser at every level of the command line, by the words that lead to it."""
    parsers = {"assay": build_parser()}
    for lane in LANES:
        parsers[f"assay {lane}"] = parser = build_parser(lane)
        for action in parser._actions:
            if isinstance(action, argparse._SubParsersAction):
                parsers.update({f"assay {lane} {name}": p for name, p in action.choices.items()})
    return parsers
