"""The folder of a package: one run in it at a time, and its files replaced together.

Every new file is on the disk before the first is put in place, and a failure after that puts the
old ones back. Only a kill can leave old and new side by side. Each is whole even then, with its
notes, so the next run mends the package by refreshing it as usual; there is no journal to replay
over notes that were written in between.
"""

from __future__ import annotations

import hashlib
import os
import shutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from assay.core.diagnostics import error, from_os_error
from assay.core.files import MB, read_bytes
from assay.core.output import SCRATCH_SUFFIX

MAX_DOCUMENT_BYTES = 256 * MB

_NEW = f".new{SCRATCH_SUFFIX}"
_OLD = f".old{SCRATCH_SUFFIX}"


def read_if_present(path: Path) -> bytes | None:
    return read_bytes(path, MAX_DOCUMENT_BYTES) if os.path.lexists(path) else None


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Make `folder` and wait for sole use of it. The system frees the lock of a killed run.

    Folders that were made here and stay empty are removed again.
    """
    missing = [path for path in (folder, *folder.parents) if not os.path.lexists(path)]
    with ExitStack() as stack:
        try:
            stack.enter_context(_lock(folder))
            for leftover in (*folder.glob(f".*{_NEW}"), *folder.glob(f".*{_OLD}")):
                leftover.unlink()
        except OSError as failure:
            raise from_os_error(failure, folder) from failure
        try:
            yield
        finally:
            with suppress(OSError):
                for path in missing:
                    path.rmdir()


def _open_lock_file(folder: Path) -> int:
    """For systems that cannot lock a folder. It lies elsewhere, to leave the package untouched."""
    import tempfile

    name = hashlib.sha256(os.fsencode(os.path.normcase(folder.resolve()))).hexdigest()[:24]
    return os.open(Path(tempfile.gettempdir(), f"assay-{name}.lock"), os.O_RDWR | os.O_CREAT)


if sys.platform == "win32":
    import errno
    import msvcrt

    @contextmanager
    def _lock(folder: Path) -> Iterator[None]:
        with os.fdopen(_open_lock_file(folder), "r+b") as file:
            while True:
                try:
                    msvcrt.locking(file.fileno(), msvcrt.LK_LOCK, 1)
                    break
                except OSError as failure:  # It gives up after ten seconds.
                    if failure.errno != errno.EDEADLOCK:
                        raise
            folder.mkdir(parents=True, exist_ok=True)
            yield

else:
    import fcntl

    @contextmanager
    def _lock(folder: Path) -> Iterator[None]:
        while True:
            with ExitStack() as stack:
                folder.mkdir(parents=True, exist_ok=True)
                handle = os.open(folder, os.O_RDONLY)
                stack.callback(os.close, handle)
                try:
                    fcntl.flock(handle, fcntl.LOCK_EX)
                except OSError:  # A network file system may refuse.
                    fallback = _open_lock_file(folder)
                    stack.callback(os.close, fallback)
                    fcntl.flock(fallback, fcntl.LOCK_EX)
                # The run that we waited for may have failed, and removed the folder that it made.
                if folder.is_dir() and os.path.samestat(os.fstat(handle), folder.stat()):
                    yield
                    return


def replace_together(new: Mapping[Path, bytes], old: Mapping[Path, bytes | None]) -> bool:
    """Put the `new` files that differ in place, in their order, and say whether any did.

    `old` is what each held when it was read. What a killed run left beside any of them goes.
    """
    files = {path: Path(os.path.realpath(path)) for path in new}
    targets = {path: file for path, file in files.items() if new[path] != old.get(path)}
    replaced: list[Path] = []
    path = Path()
    try:
        for path, target in targets.items():
            _stage(target, _NEW, new[path])
            if (content := old.get(path)) is not None:
                _stage(target, _OLD, content)
        for path, target in targets.items():
            if path in old and read_if_present(path) != old[path]:
                cause = "the file was saved while it was being refreshed, so nothing was replaced"
                raise error(path, "changed-meanwhile", cause, "run again")
            replaced.append(path)
            os.replace(_scratch(target, _NEW), target)
    except BaseException as failure:
        for done in reversed(replaced):
            _put_back(targets[done], existed=old.get(done) is not None)
        if isinstance(failure, OSError):
            raise from_os_error(failure, path) from failure
        raise
    finally:
        for target in files.values():
            for suffix in (_NEW, _OLD):
                with suppress(OSError):
                    _scratch(target, suffix).unlink()
    return bool(targets)


def _scratch(target: Path, suffix: str) -> Path:
    return target.with_name(f".{target.name}{suffix}")


def _stage(target: Path, suffix: str, content: bytes) -> None:
    scratch = _scratch(target, suffix)
    target.parent.mkdir(parents=True, exist_ok=True)
    with open(scratch, "wb") as file:
        file.write(content)
        if suffix == _NEW and target.exists():
            file.flush()
            os.fsync(file.fileno())  # It is about to be the only copy of someone's notes.
    with suppress(FileNotFoundError):
        shutil.copymode(target, scratch)


def _put_back(target: Path, existed: bool) -> None:
    if _scratch(target, _NEW).exists():
        return  # It never took the target's place.
    with suppress(OSError):
        if existed:
            os.replace(_scratch(target, _OLD), target)
        else:
            target.unlink()
