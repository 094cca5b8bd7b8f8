"""Sparing the garbage collector's searches while we build many objects and drop none."""

from __future__ import annotations

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager

_SELDOM = 50_000  # New objects between two searches; Python's own threshold is 700.


@contextmanager
def collector_paused() -> Iterator[None]:
    """No search inside the block. The caller's setting comes back, so a library call may use it."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@contextmanager
def never_collected() -> Iterator[None]:
    """For a command whose objects are in use until it ends: no search now, after it or at exit."""
    atexit.register(gc.freeze)
    with collector_paused():
        yield
        gc.freeze()
        gc.unfreeze()  # The objects now count as old, which the next search passes over.


@contextmanager
def collector_slowed() -> Iterator[None]:
    """For a long command, which does make garbage: searches go on, but seldom."""
    usual = gc.get_threshold()
    gc.set_threshold(_SELDOM)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
