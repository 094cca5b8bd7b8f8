"""What uses a name: the module, the place, the kind of use, and the path that gets there."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple, get_args

from assay.core.diagnostics import StrPath, Warn, error, ignore
from assay.forms.estate import cache
from assay.forms.estate.facts.mentions import BY_BLOCK, DEFINES
from assay.forms.estate.folders import ANSWERS, cache_folder, listed_forms, output_paths
from assay.forms.estate.jobs import report_all, run_jobs
from assay.forms.estate.parts import divide, unexported_forms
from assay.forms.estate.records import Kind, Mention, Outcome, Part, Use
from assay.forms.estate.sightings import Sighting, iter_sightings
from assay.forms.sources.bundle import Bundle, open_bundle
from assay.forms.sources.names import stem_of
from assay.forms.sources.selection import select_form, shown_path

_ORDER = {kind: number for number, kind in enumerate(get_args(Kind))}
_COMPUTED = re.compile(r"\{[^{}]*\}")
_MIN_LITERAL = 8  # Letters that a message with computed pieces must share with what was typed.


class Uses(NamedTuple):
    name: str  # As it was asked for.
    uses: list[Use]
    definitions: list[Use]  # Of routines and items.
    other_messages: int  # Messages that hold the name too, and were left out in favour of it.
    similar: list[str]  # Names that are used and are spelled much like it, if it has no use.
    modules: int  # How many forms were searched.
    failed: list[str]  # What could not be searched.


def find_uses(
    name: str,
    inputs: Sequence[StrPath],
    *,
    kind: Kind | None = None,
    executor: Executor | None = None,
    warn: Warn = ignore,
) -> Uses:
    """Every use of `name` under `inputs`, or in the estate that was built in the one input.

    A name may leave out its schema, table, package or block. If nothing has the name, it is looked
    for in the text of messages.
    """
    built = [Path(each) for each in inputs if listed_forms(Path(each))]
    bundle = open_bundle(inputs, [path for out in built for path in output_paths(out)], warn)
    parts = divide(bundle)
    if len(built) == len(inputs) == 1 and not parts:
        outcomes, failed = _stored(built[0])
    else:
        outcomes, failed = _analysed(bundle, parts, executor, warn)
    failed += [each.part.label for each in outcomes if each.summary is None]
    question = _Question(name, kind)
    sightings = iter_sightings(outcomes, question.fits)
    uses = list(dict.fromkeys(use for each in sightings for use in question.iter_uses(each)))
    uses.sort(key=lambda use: (_ORDER[use.kind], use.name, use.module, use.unit, use.line))
    named = [use for use in uses if use.kind != "message"] or uses
    definitions = [use for use in named if use.action == DEFINES]
    similar = [] if uses else question.similar()
    forms = sum(each.part.kind == "form" and each.summary is not None for each in outcomes)
    used = [use for use in named if use.action != DEFINES]
    return Uses(name, used, definitions, len(uses) - len(named), similar, forms, failed)


def _stored(out: Path) -> tuple[list[Outcome], list[str]]:
    listed = listed_forms(out)
    loaded = [cache.load(path) for path in sorted(cache_folder(out).glob("*.part"))]
    outcomes = sorted(filter(None, loaded), key=lambda each: each.part.label)
    indexed = {each.part.path for each in outcomes}
    if len(outcomes) < len(loaded) or any(e.feature and e.file not in indexed for e in listed):
        cause = "this estate's index is missing, or was made by another release"
        remedy = "run `assay forms estate` again, or name the sources"
        raise error(out / ANSWERS, "stale-estate", cause, remedy)
    return outcomes, [each.name for each in listed if not each.feature]


def _analysed(
    bundle: Bundle, parts: list[Part], executor: Executor | None, warn: Warn
) -> tuple[list[Outcome], list[str]]:
    if not parts:
        select_form(bundle, None)  # It says what is here in place of a form.
    outcomes = sorted(run_jobs(bundle, parts, None, executor), key=lambda each: each.part.label)
    report_all(bundle, outcomes, warn)
    binaries = list(unexported_forms(bundle))
    for _, problem in binaries:
        warn(problem._replace(file=shown_path(bundle, problem.file)))
    return outcomes, [binary.stem for binary, _ in binaries]


class _Question:
    def __init__(self, typed: str, kind: Kind | None) -> None:
        self._kind = kind
        self._name = typed.strip().lstrip(":").replace('"', "").upper().removesuffix("()")
        self._words = _folded(typed)
        self._seen: set[str] = set()

    def fits(self, mention: Mention) -> bool:
        return any(self._iter_matches(mention))

    def iter_uses(self, sighting: Sighting) -> Iterator[Use]:
        mention, reach, at = sighting.mention, sighting.reach, sighting.mention.locator
        entries = tuple(sighting.context.entry_points[n] for n in reach.entries) if reach else ()
        for kind, name, action in self._iter_matches(mention):
            yield Use(
                kind=kind,
                name=name,
                action=action,
                module=sighting.user.label,
                file=at.path,
                unit=at.unit or at.symbol,
                line=at.line,
                file_line=mention.file_line,
                through=mention.through,
                path=reach.path if reach else (),
                entry_points=entries,
                note=mention.note,
            )

    def similar(self) -> list[str]:
        depth = self._name.count(".") + 1
        tails = {".".join(name.split(".")[-depth:]) for name in self._seen}
        return difflib.get_close_matches(self._name, sorted(tails), n=5, cutoff=0.75)

    def _iter_matches(self, mention: Mention) -> Iterator[tuple[Kind, str, str]]:
        for kind, name, action in _iter_names(mention):
            if self._kind in (None, kind) and self._is_meant(kind, name, mention):
                yield kind, name, action

    def _is_meant(self, kind: Kind, name: str, mention: Mention) -> bool:
        if kind == "message":
            return self._name == mention.target_key.upper() != "" or self._is_said(name)
        self._seen.add(name)
        if kind == "module":
            return stem_of(self._name) in (name, stem_of(mention.target) or name)
        if kind == "routine":  # A package stands for its members.
            names = (name, mention.note[3:]) if mention.note.startswith("as ") else (name,)
            return any(f".{self._name}." in f".{each}." for each in names)
        if kind == "column" and name.endswith(".*") and "." in self._name:
            name = name[:-1] + self._name.rpartition(".")[2]
        if kind in ("global", "item") and _could_be(name, self._name):
            return True
        local = name.partition("@")[0] if kind == "table" else name
        return any(f".{each}".endswith(f".{self._name}") for each in (name, local))

    def _is_said(self, text: str) -> bool:
        """Whether the message holds the words, or is the pattern of which they are an instance."""
        pieces = [_folded(piece) for piece in _COMPUTED.split(text)]
        if any(self._words in piece for piece in pieces) or self._words == _folded(text):
            return True
        at = 0
        for piece in pieces:
            if (at := self._words.find(piece, at)) < 0:
                return False
            at += len(piece)
        return len(pieces) > 1 and sum(map(len, pieces)) >= _MIN_LITERAL


def _iter_names(mention: Mention) -> Iterator[tuple[Kind, str, str]]:
    if mention.kind != "column":
        yield mention.kind, mention.name, mention.action
    if mention.note != BY_BLOCK:  # A block's columns come with its items.
        yield from (("column", f"{mention.name}.{c}", mention.action) for c in mention.columns)
    yield from (("column", f"{mention.name}.{c}", "filter") for c in mention.filters)


def _could_be(pattern: str, name: str) -> bool:
    """Whether a name that code puts together, `GLOBAL.WIDTH_{window}`, can come out as `name`."""
    if "{" not in pattern:
        return False
    parts = _COMPUTED.sub("*", pattern).split(".")
    pairs = zip(reversed(name.split(".")), reversed(parts))
    return bool(parts[-1].strip("*")) and all(fnmatchcase(*pair) for pair in pairs)


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())
