"""Whether a place names what someone asked about, however either of them spells it."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from assay.forms.estate.facts.reading import COMPUTED
from assay.forms.estate.records import BY_BLOCK, DEPENDS, Kind, Mention, Use
from assay.forms.estate.sightings import Sighting
from assay.forms.sources.names import stem_of

_LINK = re.compile(r"@[\w$#.]*?(?=(?:\.[^.]*)?$)")  # Of a remote table, up to its column.
_WORD = re.compile(r"[\w$#]+")
_MIN_LITERAL = 8  # Letters that a message with computed pieces must share with what was typed.


class Question:
    def __init__(self, typed: str, kind: Kind | None) -> None:
        self._kind = kind
        self._name = typed.strip().lstrip(":").replace('"', "").upper().removesuffix("()")
        self._words = _folded(typed)
        self._seen: set[str] = set()
        self._owners: set[str] = set()  # The tables and blocks that were seen.

    def fits(self, mention: Mention) -> bool:
        return any(self._iter_matches(mention))

    def iter_uses(self, sighting: Sighting) -> Iterator[Use]:
        mention, reach, at = sighting.mention, sighting.reach, sighting.mention.locator
        entries = tuple(sighting.context.entry_points[n] for n in reach.entries) if reach else ()
        for kind, name, action in self._iter_matches(mention):
            column = name.rpartition(".")[2] if kind == "column" else ""
            line = next((n for *use, n in mention.lines if use == [column, action]), at.line)
            yield Use(
                kind=kind,
                name=name,
                action=action,
                module=sighting.user.label,
                file=at.path,
                unit=at.unit or at.symbol,
                line=line,
                file_line=mention.file_line and mention.file_line + line - at.line,
                through=mention.through,
                path=reach.path if reach else (),
                entry_points=entries,
                note=mention.note,
            )

    def similar(self) -> list[str]:
        depth = self._name.count(".") + 1
        tails = {".".join(name.split(".")[-depth:]) for name in self._seen}
        return difflib.get_close_matches(self._name, sorted(tails), n=5, cutoff=0.75)

    def is_namesake(self, use: Use) -> bool:
        """A table DEPT is not what EMP.DEPT means, once EMP proves to be a table or a block."""
        head, _, rest = self._name.partition(".")
        return use.kind in ("table", "sequence") and use.name == rest and head in self._owners

    def _iter_matches(self, mention: Mention) -> Iterator[tuple[Kind, str, str]]:
        if mention.kind == "text":
            word = self._name.rpartition(".")[2]
            if self._kind != "message" and word in _WORD.findall(mention.name):
                yield "text", word, mention.action
            return
        for kind, name, action in _iter_names(mention):
            if self._kind in (None, kind) and self._is_meant(kind, name, mention):
                yield kind, name, action

    def _is_meant(self, kind: Kind, name: str, mention: Mention) -> bool:
        asked = self._name
        if kind == "message":
            return asked == mention.target_key.upper() != "" or self._is_said(name)
        self._seen.add(name)
        if kind == "module":
            return stem_of(asked) in (name, stem_of(mention.target) or name)
        if kind == "routine":  # A package stands for its members.
            names = (name, mention.note[3:]) if mention.note.startswith("as ") else (name,)
            is_member = "." in name and asked.endswith(f".{name}")
            return is_member or any(f".{asked}." in f".{each}." for each in names)
        if kind in ("column", "item", "global"):
            self._owners.update(name.split(".")[-2:-1])
        if kind == "column" and name.endswith(".*") and "." in asked:
            name = name[:-1] + asked.rpartition(".")[2]
        if kind in ("global", "item") and _could_be(name, asked):
            return True
        local = _LINK.sub("", name) if kind == "column" else name.partition("@")[0]
        # Either may leave out the schema or the block.
        return asked.endswith(f".{local}") or any(
            f".{each}".endswith(f".{asked}") for each in (name, local)
        )

    def _is_said(self, text: str) -> bool:
        """Whether the message holds the words, or is the pattern of which they are an instance."""
        pieces = [_folded(piece) for piece in COMPUTED.split(text)]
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
    action = DEPENDS if mention.action == DEPENDS else "filter"
    yield from (("column", f"{mention.name}.{c}", action) for c in mention.filters)


def _could_be(pattern: str, name: str) -> bool:
    """Whether a name that code puts together, `GLOBAL.WIDTH_{window}`, can come out as `name`."""
    if "{" not in pattern:
        return False
    parts = COMPUTED.sub("*", pattern).split(".")
    pairs = zip(reversed(name.split(".")), reversed(parts))
    return bool(parts[-1].strip("*")) and all(fnmatchcase(*pair) for pair in pairs)


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())
