"""A test that runs again is replayed, and gives what reading it would."""

import re
from unittest import mock

import msgspec
import pytest

from assay.traces import extract
from assay.traces.log.scanner import Scanner
from assay.traces.triples.replay import Replayer
from tests.traces.logs import TS, called, check, cond, end, start, write_log, write_meta

LATER = "2025-03-01T09:31:00Z"
TIMES = 12


def one_run(test):
    """Its ids and time are its own, as under `--gtest_repeat`."""
    events = [
        start(test),
        cond(call=None, test=test),
        called(3 * test, 'f("a")', test=test, oracle=0),
        check(0, test=test),
        called(3 * test + 1, val=0, test=test),
        check(1, "Expected:\n  3", test=test, macro="GTEST_NONFATAL"),
        end(test, "FAILED"),
    ]
    return b"".join(events).replace(TS.encode(), (LATER if test > 8 else TS).encode())


def outcome(folder, runs, **options):
    warnings = []
    found = extract(
        write_log(folder, *runs), write_meta(folder / "meta"), warn=warnings.append, **options
    )
    return msgspec.json.encode(list(found)), found.summary, warnings


def assert_as_if_read(folder, runs, **options):
    replayed = outcome(folder, runs, **options)
    with mock.patch.object(Replayer, "scan", lambda self, scanner, block: scanner.scan(block)):
        assert replayed == outcome(folder, runs, **options)


def test_later_runs_do_not_reach_the_scanner(tmp_path):
    with mock.patch.object(Scanner, "scan", autospec=True, side_effect=Scanner.scan) as scan:
        _, summary, _ = outcome(tmp_path, map(one_run, range(1, TIMES + 1)))
    assert (scan.call_count, summary.tests) == (3, TIMES)


@pytest.mark.parametrize(
    "options", [{}, {"unique": True}, {"since": LATER}, {"test": "Other"}, {"escaped": True}]
)
@pytest.mark.parametrize("ids", [range(1, TIMES + 1), [1, 2] * 6])
def test_a_replay_has_its_own_ids_lines_and_run(ids, options, tmp_path):
    assert_as_if_read(tmp_path, [one_run(test) for test in ids], **options)


@pytest.mark.parametrize("changed", [range(9, 10), range(3, 4), range(1, TIMES + 1)])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        (rb'"val":0', b'"val":1'),
        (rb'.*"test_end".*\n', b""),
        (rb'.*"invocation_end".*\n', b""),
        (rb'(.*"test_end".*\n)', rb"noise\n\1"),
        (rb'(.*"test_end".*\n)', rb"\1\1"),
        (rb'"cond","test_id":\d+', b'"cond","test_id":3'),
        (rb'"cond","test_id":\d+', b'"cond", "test_id":3'),
        (rb'"cond","test_id":\d+', rb'"cond","test\\u005fid":3'),
        (rb'"invocation_id":\d+,"func"', b'"invocation_id":9,"func"'),
        (rb"\n", b"\r\n"),
    ],
)
def test_a_run_that_differs_is_read(old, new, changed, tmp_path):
    runs = {test: one_run(test) for test in range(1, TIMES + 1)}
    runs.update({test: re.sub(old, new, runs[test]) for test in changed})
    assert_as_if_read(tmp_path, runs.values())
