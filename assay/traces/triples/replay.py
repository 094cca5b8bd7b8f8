"""Tests that run again, as in appended runs or under `--gtest_repeat`, are not read again.

Such a test logs the same bytes but for the time and the ids. So its text and its records are kept
with holes for those. If the text, filled in, is what the log holds, the records are filled in too.
Anything else goes to the scanner, whose output this never changes.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple, Union

from assay.traces.cache import Cache
from assay.traces.log.events import HEAD
from assay.traces.log.scanner import Scanner
from assay.traces.records import Summary
from assay.traces.triples.render import Batch, Rendered, Renderer

Piece = Union[bytes, int]  # Fixed text, or a hole: an index into the values.

_TS, _TEST_ID, _ORIGIN, _FIRST_CALL = range(4)  # The values. Later calls follow the first.
_MAX_TEST_BYTES = 1_000_000
_MAX_CALLS = 5000

_ID = rb"([1-9]\d{0,14})(?=,)"
_START_MARK = b'","type":"test_start","test_id":'
_START = re.compile(HEAD + rb'test_start","test_id":%b(.*)' % _ID)
_CALL_ID = re.compile(rb'"invocation_id":' + _ID)
_HOLES = re.compile(
    rb'^%b\w+",(?:"test_id":%b,)?(?:"invocation_id":%b)?' % (HEAD, _ID, _ID), re.MULTILINE
)
_MAY_HIDE_AN_ID = re.compile(rb'"test_id"|"invocation_id"|\\u')


class _Template:
    def __init__(self, pieces: Iterable[Piece], holes: int) -> None:
        self._fixed: list[bytes] = []
        self.order: list[int] = []
        for is_hole, group in groupby(pieces, lambda piece: isinstance(piece, int)):
            if is_hole:
                self.order += group  # type: ignore[arg-type]
            else:
                self.order.append(holes + len(self._fixed))
                self._fixed.append(b"".join(group))  # type: ignore[arg-type]
        self.size = sum(map(len, self._fixed)) + 60 * len(self.order)
        self._pick = itemgetter(*self.order) if self.order else lambda _: ()

    def fill(self, values: list[bytes]) -> tuple[bytes, ...]:
        pieces: tuple[bytes, ...] = self._pick(values + self._fixed)
        return pieces


class _Script(NamedTuple):
    """What one test logged, and what came of it."""

    text: _Template
    lines: int
    calls: int
    records: _Template
    origins: list[tuple[int, int]]  # The piece and the line of each record, within the test.
    keys: list[bytes]
    summary: Summary


class Replayer:
    def __init__(self, renderer: Renderer) -> None:
        self._renderer = renderer
        # Both are by the rest of a test's first line.
        self._scripts: Cache[bytes, _Script] = Cache(12)
        self._times_read: Cache[bytes, int] = Cache(4)

    def scan(self, scanner: Scanner[Rendered], block: bytes) -> None:
        """Do what `scanner.scan(block)` does."""
        at = 0
        while at < len(block):
            start = None if scanner.windows.tests else _START.match(block, at)
            script = start and self._scripts.get(start[3])
            end = self._replay(scanner, block, start, script) if start and script else 0
            if not end:
                end = _next_test(block, at)
                if start and self._is_due(start[3]):
                    self._record(scanner, block[at:end], start)
                else:
                    scanner.scan(block[at:end])
            at = end

    def _replay(
        self, scanner: Scanner[Rendered], block: bytes, start: re.Match[bytes], script: _Script
    ) -> int:
        """Take the test at `start` and return its end, or 0 if it differs from the script."""
        at, values = start.start(), [start[1], start[2], b""]
        if script.calls:
            call = _CALL_ID.search(block, at, at + script.text.size)
            first = int(call[1]) if call else 0
            values += [b"%d" % number for number in range(first, first + script.calls)]
        text = b"".join(script.text.fill(values))
        if not block.startswith(text, at):
            return 0
        batch, line = self._renderer.batch, scanner.line
        run, before = scanner.windows.runs.start_test(line, int(start[2])), len(batch.pieces)
        batch.origins += [(before + piece, line + below, run) for piece, below in script.origins]
        batch.pieces += script.records.fill(values)
        batch.keys += script.keys
        batch.count_test(script.summary)
        scanner.line += script.lines
        scanner.recovered += script.summary.recovered
        return at + len(text)

    def _is_due(self, test: bytes) -> bool:
        """Whether to record a test: after 2, 4, 8... readings, so little is lost if it varies."""
        times = self._times_read.get(test, 0)
        self._times_read.keep(test, times + 1, len(test))
        return times > 1 and times & (times - 1) == 0 and not self._renderer.selects_by_time

    def _record(self, scanner: Scanner[Rendered], text: bytes, start: re.Match[bytes]) -> None:
        """Scan one test, and keep its script if it stands alone and nothing is wrong with it."""
        windows, line, recovered = scanner.windows, scanner.line, scanner.recovered
        problems, earlier = windows.problems.count, self._renderer.take_batch()
        scanner.scan(text)
        made, self._renderer.batch = self._renderer.batch, earlier
        earlier.extend(made)
        if windows.problems.count == problems and not windows.tests:
            made.summary.recovered = scanner.recovered - recovered
            script = _script(text, start[2], line, made) if len(text) < _MAX_TEST_BYTES else None
            if script:
                self._scripts.keep(start[3], script, script.text.size + script.records.size)


def _next_test(block: bytes, at: int) -> int:
    """Where the first test after the line at `at` begins, or else the block's end."""
    while (at := block.find(b"\n", at)) >= 0 and (mark := block.find(_START_MARK, at)) >= 0:
        line = block.rfind(b"\n", at, mark) + 1
        if _START.match(block, line):
            return line
        at = mark
    return len(block)


def _script(text: bytes, test_id: bytes, line: int, made: Batch) -> _Script | None:
    """None unless each id in the text is in a hole, and the test's end is the text's."""
    call = _CALL_ID.search(text)
    first = int(call[1]) if call else 0
    pieces = _with_holes(text, test_id, first)
    last_line = text[text.rfind(b"\n", 0, -1) + 1 :]
    if pieces is None or b'"type":"test_end"' not in last_line or not text.endswith(b"\n"):
        return None
    holes = max(_FIRST_CALL, *[piece + 1 for piece in pieces if isinstance(piece, int)])
    # Of a record's pieces, only a call's id is a bare number, and only its origin is empty.
    records = _Template(
        [_FIRST_CALL + int(p) - first if p.isdigit() else p or _ORIGIN for p in made.pieces], holes
    )
    places = [at for at, index in enumerate(records.order) if index == _ORIGIN]
    origins = [(place, origin[1] - line) for place, origin in zip(places, made.origins)]
    lines, calls = text.count(b"\n"), holes - _FIRST_CALL
    return _Script(
        _Template(pieces, holes), lines, calls, records, origins, made.keys, made.summary
    )


def _with_holes(text: bytes, test_id: bytes, first_call: int) -> list[Piece] | None:
    pieces: list[Piece] = []
    at = ids = 0
    for head in _HOLES.finditer(text):
        call = int(head[3] or first_call) - first_call
        if head[2] not in (None, test_id) or not 0 <= call < _MAX_CALLS:
            return None
        for group, hole in enumerate((_TS, _TEST_ID, _FIRST_CALL + call), 1):
            if head[group] is not None:
                pieces += (text[at : head.start(group)], hole)
                at = head.end(group)
                ids += hole != _TS
    return [*pieces, text[at:]] if ids == len(_MAY_HIDE_AN_ID.findall(text)) else None
