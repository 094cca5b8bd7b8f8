"""What a package remembers of its earlier runs. It is stored, so fields may only be appended."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct

from assay.forms.evidence import Change, GapClass, GapKind, GapStatus, Locator

HISTORY_VERSION = 1


class KnownSource(Struct, frozen=True, array_like=True):
    path: str
    sha256: str
    role: str
    readable: bool  # It was parsed, at least in part.


class Event(Struct, frozen=True, array_like=True):
    run_id: str
    status: GapStatus
    note: str = ""


class KnownGap(Struct, frozen=True, array_like=True):
    """As much of a gap as it takes to judge what later becomes of it."""

    gap_id: str
    kind: GapKind
    subject: str
    classification: GapClass
    paths: tuple[str, ...]  # The sources that raised it.
    places: int  # How many places in them did.
    wanted: tuple[str, ...]
    events: tuple[Event, ...]  # Never empty.
    cited: tuple[Locator, ...] = ()  # What resolved it.
    awaits: tuple[str, ...] = ()  # Set while it is dormant: the sources that could show its state.

    @property
    def status(self) -> GapStatus:
        return self.events[-1].status


class RunRecord(Struct, kw_only=True, omit_defaults=True):
    """A run that changed something: a row of Appendix J."""

    run_id: str
    date: str
    mode: Literal["fresh", "refresh"]
    fingerprint: str
    extractor_version: str
    comparison_oracle_sha256: str
    sources: list[Change] = []  # In the first run, every source is added.
    gaps: dict[GapStatus, int] = {}  # How many gaps this run moved to each state.
    open_gaps: int = 0  # After it.


class History(Struct, kw_only=True):
    version: int = HISTORY_VERSION
    module_id: str
    runs: list[RunRecord] = []
    sources: list[KnownSource] = []
    gaps: list[KnownGap] = []
    removed: list[KnownSource] = []  # The sources that the last run found gone.
    changes: list[Change] = []  # The last run's delta, past sources if it had previous evidence.
