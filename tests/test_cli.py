"""How the command starts and stops, whatever the lane."""

import os
import signal
import subprocess
import sys
import time

import pytest

from assay import __version__
from assay.cli import EXIT_CLOSED_PIPE, EXIT_INTERRUPTED
from tests.support import EXAMPLES, command_env, program, run_assay

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and process groups")
EVENTS = (EXAMPLES / "traces" / "runtime.ndjson").read_bytes()


def start(*args, **options):
    return subprocess.Popen(
        [sys.executable, "-m", "assay", *map(str, args)],
        env=command_env(),
        stderr=subprocess.PIPE,
        start_new_session=True,
        **options,
    )


def group_ends(group):
    for _ in range(600):
        listing = subprocess.check_output([program("ps"), "-Ao", "pgid=,stat="], text=True)
        processes = map(str.split, listing.splitlines())
        if not any(pgid == str(group) and state[0] != "Z" for pgid, state in processes):
            return True
        time.sleep(0.05)
    return False


def test_version():
    assert run_assay("--version").stdout == f"assay {__version__}\n"


@pytest.mark.parametrize("words", [[], ["nolane"], ["forms"], ["szs", "classify", "--nope"]])
def test_wrong_usage_exits_2_and_shows_the_right_one(assay, words):
    run = assay(*words)
    assert (run.returncode, run.stdout) == (2, "")
    assert run.stderr.startswith("usage: assay")


@posix
@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_an_interrupt_is_quiet_and_leaves_no_partial_file_or_worker(tmp_path, name, jobs):
    out = tmp_path / "triples.jsonl"
    out.write_text("earlier\n")
    command = ["traces", "extract", "--logs", "-", "--out", out, "--jobs", jobs]
    with start(*command, stdin=subprocess.PIPE) as process:
        # A pipe holds little, so when this returns the command is well into its work.
        process.stdin.write(EVENTS * (12_000_000 // len(EVENTS)))
        process.stdin.flush()
        os.killpg(process.pid, getattr(signal, name))
        try:
            said = process.communicate(timeout=120)[1]
        finally:
            process.kill()  # A hang must fail the test, not stall the suite.
    assert (process.returncode, said) == (EXIT_INTERRUPTED, b"")
    assert group_ends(process.pid)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {out.name: "earlier\n"}


@posix
@pytest.mark.parametrize(
    "command",
    [
        ["traces", "extract", "--logs", "traces/runtime.ndjson", "--out", "-"],
        ["forms", "uses", "RENTALS", "forms"],
        ["szs", "classify", "szs/outputs"],
    ],
    ids=lambda command: command[0],
)
def test_a_closed_pipe_is_quiet(command):
    reader, writer = os.pipe()
    os.close(reader)
    with start(*command, stdout=writer, cwd=EXAMPLES) as process:
        os.close(writer)
        said = process.communicate()[1]
    assert (process.returncode, said) == (EXIT_CLOSED_PIPE, b"")
