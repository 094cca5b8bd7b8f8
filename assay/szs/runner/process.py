"""One program run under the warden: its output as a stream, and how it ended."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import IO, Callable, Literal, NamedTuple, TypeVar

from assay.core.files import MB

KEPT_OUTPUT = MB  # Half from the start and half from the end. All of it is read for the verdict.
_BLOCK = MB // 4
_WARDEN = os.path.join(os.path.dirname(os.path.abspath(__file__)), "warden.py")

Reading = TypeVar("Reading")


class Ending(NamedTuple):
    """The warden's report."""

    ended: Literal["exit", "time", "memory", "stop", "failure"]
    exit_code: int | None = None
    seconds: float | None = None
    cpu_seconds: float | None = None
    peak_memory_mb: float | None = None
    reason: str | None = None  # Of a failure to run at all.


class Leash:
    """Stops every run that was started on it: when it is cut, or when this process dies."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._pipe: tuple[int, int] | None = None
        self.is_cut = False

    def start(self, command: Sequence[str]) -> subprocess.Popen[bytes] | None:
        with self._lock:
            if self.is_cut:
                return None
            self._pipe = self._pipe or os.pipe()
            return subprocess.Popen(
                command,
                stdin=self._pipe[0],
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                start_new_session=True,  # Ctrl-C and a kill of our group leave it to clean up.
            )

    def cut(self) -> None:
        with self._lock:
            self.is_cut = True
            ends, self._pipe = self._pipe or (), None
            for end in ends:
                os.close(end)


class Transcript:
    """A stream of any length, of which the start and the end are kept."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self._head = self._tail = b""
        self.size = 0

    @property
    def kept(self) -> bytes:
        missing = self.size - len(self._head) - len(self._tail)
        if not missing:
            return self._head + self._tail
        head, tail = self._head.rpartition(b"\n")[0], self._tail.partition(b"\n")[2]
        gap = b"\n%% [%d bytes are left out here]\n" % (self.size - len(head) - len(tail))
        return head + gap + tail

    def iter_blocks(self) -> Iterator[bytes]:
        """Blocks of whole lines. A line that runs on for more than a block loses its middle."""
        unfinished = b""
        while chunk := self._read():
            end = chunk.rfind(b"\n") + 1
            if end:
                yield unfinished + chunk[:end]
                unfinished = b""
            unfinished = (unfinished + chunk[end:])[:_BLOCK]
        yield unfinished

    def drain(self) -> None:
        while self._read():
            pass

    def _read(self) -> bytes:
        chunk = self._stream.read(_BLOCK)
        self.size += len(chunk)
        room = KEPT_OUTPUT // 2 - len(self._head)
        self._head += chunk[:room]
        self._tail = (self._tail + chunk[room:])[-KEPT_OUTPUT // 2 :]
        return chunk


def run_program(
    command: Sequence[str],
    leash: Leash,
    seconds: float,
    megabytes: int | None,
    read: Callable[[Iterator[bytes]], Reading],
) -> tuple[Reading, Transcript, Ending] | None:
    """Run `command` while `read` consumes its output. None if the leash is already cut."""
    limits = [str(seconds), str(megabytes or 0)]
    warden = leash.start([sys.executable, "-I", "-S", _WARDEN, *limits, *command])
    if warden is None:
        return None
    with warden:
        assert warden.stdout and warden.stderr
        transcript = Transcript(warden.stdout)
        reading = read(transcript.iter_blocks())
        transcript.drain()
        report = warden.stderr.read()
    return reading, transcript, _ending(report, leash)


def _ending(report: bytes, leash: Leash) -> Ending:
    with suppress(ValueError):
        ending = Ending(**json.loads(report))
        if ending.ended != "stop" or leash.is_cut:
            return ending
    return Ending("failure", reason="the process that watched it was killed")
