"""Joining each mention to the forms that get to it. Every answer is read off these."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Callable, NamedTuple, Optional

from assay.forms.estate.records import Index, Mention, Outcome, Part, Reach

Shared = tuple[str, str]  # A routine of shared code: its source's path, and its key.


class Sighting(NamedTuple):
    user: Part  # The form that gets here; `home`, if this is shared code and none does.
    home: Part  # The part that holds the place.
    mention: Mention
    reach: Optional[Reach]
    index: Index  # The user's.


def iter_sightings(
    outcomes: Sequence[Outcome],
    wanted: Callable[[Mention], bool],
    reached: set[Shared] | None = None,
) -> Iterator[Sighting]:
    """Form by form, holding one index at a time. `reached` gathers the shared code that is used."""
    reached = set() if reached is None else reached
    shared: dict[Shared, list[tuple[Part, Mention]]] = {}
    for outcome in (each for each in outcomes if each.part.kind != "form"):
        for mention in filter(wanted, outcome.index().mentions):
            key = mention.locator.path, mention.holder
            shared.setdefault(key, []).append((outcome.part, mention))
    for outcome in (each for each in outcomes if each.part.kind == "form"):
        form, index = outcome.part, outcome.index()
        for mention in filter(wanted, index.mentions):
            yield Sighting(form, form, mention, index.reach.get(mention.holder), index)
        for holder, reach in index.reach.items():
            reached.add((reach.source or form.path, holder))
            for home, mention in shared.get((reach.source, holder), ()):
                yield Sighting(form, home, mention, reach, index)
    for key, mentions in shared.items():
        if key not in reached:
            yield from (Sighting(home, home, each, None, Index()) for home, each in mentions)
