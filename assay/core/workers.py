"""Parallel work over any `concurrent.futures.Executor`, with results in the order of the input."""

from __future__ import annotations

import os
import signal
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Callable, TypeVar

from assay.core.diagnostics import error

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

Job = TypeVar("Job")
Result = TypeVar("Result")

_MAX_WINDOWS_WORKERS = 61  # There, Python refuses a larger pool.


def default_jobs() -> int:
    """How many processors this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def process_pool(jobs: int) -> Iterator[Executor | None]:
    """A pool of `jobs` processes that never outlives us; for one job, None: work in process."""
    if jobs <= 1:
        yield None
        return
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

    if sys.platform == "win32":
        jobs = min(jobs, _MAX_WINDOWS_WORKERS)
    pool = ProcessPoolExecutor(jobs, initializer=_start_worker)
    try:
        yield pool
    except BaseException as failure:
        # Before Python 3.14 there is no public way to stop a worker in the middle of a job.
        for worker in list(pool._processes.values()):
            worker.kill()
        if sys.version_info < (3, 11, 5):  # It would wait for ever to send a large job to nobody.
            pool._call_queue._reader.close()  # type: ignore[attr-defined]
        # The pool's own thread may be waiting for the rest of a killed worker's result.
        pool._result_queue._writer.close()  # type: ignore[attr-defined]
        if isinstance(failure, BrokenExecutor):
            cause = "a worker process was killed, most likely for lack of memory"
            raise error("assay", "worker-died", cause, "run again with fewer --jobs") from failure
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def ordered_map(
    work: Callable[[Job], Result],
    jobs: Iterable[Job],
    executor: Executor | None,
    ahead: int | None = None,
) -> Iterator[Result]:
    """`map` on an executor. At most `ahead` jobs wait or run at once, so memory stays bounded."""
    if executor is None:
        yield from map(work, jobs)
        return
    ahead = ahead or 2 * default_jobs()
    pending: deque[Future[Result]] = deque()
    for job in jobs:
        pending.append(executor.submit(work, job))
        if len(pending) >= ahead:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


def _start_worker() -> None:
    """Leave Ctrl-C to the parent, and end with it even if it is killed outright."""
    import multiprocessing
    import threading

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and callable(signal.getsignal(getattr(signal, name))):
            signal.signal(getattr(signal, name), signal.SIG_DFL)

    def follow_parent() -> None:
        parent = multiprocessing.parent_process()
        if parent is not None:
            parent.join()
            os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()
