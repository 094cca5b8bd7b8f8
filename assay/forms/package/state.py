"""What a package remembers, so that a refresh and a check need nothing but the package.

It is compressed JSON in a comment at the end of the master. The master is replaced last, so the
state never runs ahead of the documents. It is stored: fields may only be added.
"""

from __future__ import annotations

import base64
import re
import zlib
from typing import NamedTuple

import msgspec
from msgspec import Struct

from assay.core.diagnostics import error
from assay.forms.evidence import Evidence
from assay.forms.merge.records import History
from assay.forms.package.document import Document
from assay.forms.package.folder import MAX_DOCUMENT_BYTES
from assay.forms.package.markdown import Markdown
from assay.forms.package.names import Names
from assay.forms.package.records import entry_name, grouped

STATE_REGION = "package-state"

_OPENING = "<!-- what assay remembers of earlier runs, as JSON through zlib and base64:"
_STORED = re.compile(re.escape(_OPENING) + r"([\sA-Za-z0-9+/=]*)-->")
_LINE_LENGTH = 120


class Contents(NamedTuple):
    """What the documents must show."""

    module_id: str
    sources: dict[str, str]  # The hash of each supplied file.
    items: list[str]
    paths: dict[str, list[str]]
    gaps: list[str]  # Their subjects.
    screenshots: list[str]


class State(Struct, kw_only=True):
    history: History
    names: Names
    paths: dict[str, list[str]]  # The entry points of each operation.
    screenshots: list[str] = []
    anchors: dict[str, str] = {}  # The kind of each that the comparison found supported.
    note_conflicts: list[list[str]] = []  # The subjects, for each run of the history.


def contents_of(evidence: Evidence) -> Contents:
    module = evidence.module
    supplied = (source for source in evidence.sources if source.availability == "supplied")
    operations = grouped(evidence.paths, lambda path: str(path.operation))
    return Contents(
        module_id=module.module_id,
        sources={source.relative_path: source.sha256 for source in supplied},
        items=[item.key for item in module.items],
        paths={op: list(map(entry_name, paths)) for op, paths in operations.items()},
        gaps=[gap.subject for gap in evidence.gaps],
        screenshots=[screenshot.path for screenshot in module.screenshots],
    )


def remembered_contents(state: State) -> Contents:
    history, kinds = state.history, state.names.current.values()
    return Contents(
        module_id=history.module_id,
        sources={source.path: source.sha256 for source in history.sources},
        items=[name for names in kinds for name, kind in names.items() if kind == "item"],
        paths=state.paths,
        gaps=[*(gap.subject for gap in history.gaps), *state.note_conflicts[-1]],
        screenshots=state.screenshots,
    )


def encode_state(state: State) -> Markdown:
    packed = base64.b64encode(zlib.compress(msgspec.json.encode(state), 9)).decode()
    lines = [packed[n : n + _LINE_LENGTH] for n in range(0, len(packed), _LINE_LENGTH)]
    return Markdown("\n".join([_OPENING, *lines, "-->"]))


def read_state(master: Document) -> State | None:
    """None if the region was emptied, which is how someone starts the history again."""
    master.require_regions([STATE_REGION])
    body = master.body(STATE_REGION)
    if not body.strip():
        return None
    try:
        stored = _STORED.search(body)
        packed = base64.b64decode(stored[1] if stored else "")
        unpacker = zlib.decompressobj()
        state = msgspec.json.decode(unpacker.decompress(packed, MAX_DOCUMENT_BYTES), type=State)
        counted = 0 < len(state.history.runs) == len(state.note_conflicts)
        if not (unpacker.eof and counted and all(gap.events for gap in state.history.gaps)):
            raise ValueError("it is incomplete")
    except (ValueError, zlib.error, msgspec.MsgspecError) as failure:
        raise error(
            master.path,
            "damaged-history",
            f'the history in the region "{STATE_REGION}" cannot be read',
            "restore it from version control, or empty the region to start a new history",
            line=master.regions[STATE_REGION].start + 1,
        ) from failure
    return state
