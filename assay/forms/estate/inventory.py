"""The estate's one full inventory: every supplied file, and what became of it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from assay.forms.estate.records import Outcome
from assay.forms.sources.bundle import Bundle
from assay.forms.sources.files import BINARY_ROLE, READABLE_ROLE, SourceFile


class InventoryRow(NamedTuple):
    file: str
    role: str
    status: str
    used_by_forms: int
    size_bytes: int
    sha256: str


def list_inventory(bundle: Bundle, outcomes: Sequence[Outcome]) -> list[InventoryRow]:
    statuses: dict[str, str] = {}
    users: Counter[str] = Counter()
    for outcome in (each for each in outcomes if each.summary):
        assert outcome.summary is not None
        statuses.update(outcome.summary.statuses)
        if outcome.part.kind == "form":
            users.update(outcome.summary.statuses.keys())
    for outcome in outcomes:  # A file's own job has the last word on it.
        own = outcome.summary.statuses if outcome.summary else {}
        is_broken = outcome.summary is None and bool(
            outcome.part.feature or outcome.part.kind != "form"
        )
        for path in outcome.part.paths:
            if is_broken or path in own:
                statuses[path] = own.get(path, "unparseable")
    return [
        InventoryRow(
            f.path, f.role, statuses.get(f.path) or _unread(f), users[f.path], f.size, f.sha256
        )
        for f in bundle.files
    ]


def _unread(file: SourceFile) -> str:
    if file.problem:
        return "unparseable"
    if file.role in BINARY_ROLE.values():
        return "binary_only"
    if file.role == "ddl" or file.role in READABLE_ROLE.values():
        return "kept_copy" if file.is_copy else "unused"
    return "not_applicable"
