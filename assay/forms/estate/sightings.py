"""Joining each mention to the forms that get to it. Every answer is read off these."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Callable, NamedTuple, Optional

from assay.forms.estate.records import DEPENDS, Index, Mention, Outcome, Part, Reach

Shared = tuple[str, str]  # A routine of shared code: its source's path, and its key.


class Sighting(NamedTuple):
    user: Part  # The form or menu that gets here; `home`, if this is shared code and none does.
    home: Part  # The part that holds the place.
    mention: Mention
    reach: Optional[Reach]
    context: Index  # Of the form that `reach` comes from.


def reached_without_forms(outcomes: Sequence[Outcome]) -> set[Shared]:
    """Menu items and database triggers are entry points, whatever the forms do. So is a view."""
    calls: dict[Shared, list[Shared]] = {}
    pending: list[Shared] = []
    for outcome in (each for each in outcomes if each.part.kind != "form"):
        for routine in outcome.summary.routines if outcome.summary else ():
            if routine.kind in ("menu_item", "trigger"):
                pending.append((routine.locator.path, routine.key))
        for call in (each for each in outcome.index().mentions if each.target_key and each.target):
            caller, called = (call.locator.path, call.holder), (call.target, call.target_key)
            (pending if call.action == DEPENDS else calls.setdefault(caller, [])).append(called)
    reached = set()
    for key in pending:
        reached.add(key)
        pending += calls.pop(key, ())
    return reached


def iter_sightings(
    outcomes: Sequence[Outcome],
    wanted: Callable[[Mention], bool],
    reached: set[Shared] | None = None,
) -> Iterator[Sighting]:
    """Form by form, holding one index at a time. `reached` gathers the routines that are used.

    What only a menu leads to is the menu's, once, however many forms have that menu.
    """
    reached = set() if reached is None else reached
    menus = {each.part.path: each.part for each in outcomes if each.part.kind == "menu"}
    through_menus = set()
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
            key = reach.source or form.path, holder
            reached.add(key)
            if key not in shared or (reach.menu, key) in through_menus:
                continue
            if reach.menu:
                through_menus.add((reach.menu, key))
            for home, mention in shared[key]:
                yield Sighting(menus.get(reach.menu, form), home, mention, reach, index)
    for key, mentions in shared.items():
        if key not in reached:
            yield from (Sighting(home, home, each, None, Index()) for home, each in mentions)
