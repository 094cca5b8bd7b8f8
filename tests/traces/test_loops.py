"""Loop compression. A capital is a loop's head, and `+` is true."""

from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assay.traces.chains.loops import compress
from assay.traces.log.events import Event
from assay.traces.log.sites import Cond

LINES = {"i": "L"}  # `i` shares the line of a head.


@cache
def cond(word):
    name, value = word[:-1], word[-1] == "+"
    kind = "LOOP" if name[0].isupper() else "IF"
    return Cond(
        Event("cond", cond_hash=name, cond_kind=kind, file=LINES.get(name, name), val=value)
    )


def trail(text):
    return list(map(cond, text.split()))


def plainly(events):
    """The rule as it is stated, with slices and recursion."""
    if not events:
        return []
    first, heads = events[0], []
    for at, event in enumerate(events if first.kind == "LOOP" and first.val else []):
        if event.hash == first.hash:
            heads.append(at)
            if not event.val:
                break
    if len(heads) < 2:
        return [first, *plainly(events[1:])]
    rest = events[heads[-1] + 1 :]
    inside = {event.place for event in events[: heads[-1] + 1]}
    while events[heads[-1]].val and rest and rest[0].place in inside:
        rest = rest[1:]
    return [first, *plainly(events[1 : heads[1]]), *plainly(rest)]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("a+ L- b-", "a+ L- b-"),
        ("L+ a- L+ a+ L+ a+ L- b+", "L+ a- b+"),
        ("L+ L- b+ L+ a+ L+ L-", "L+ b+ L+ a+"),
        ("L+ a- L+ a+ b-", "L+ a- b-"),
        ("L+ M+ a+ M+ a- M- L+ M- L-", "L+ M+ a+"),
        ("a- L+ a+ L-", "a- L+ a+"),
    ],
)
def test_the_first_pass_is_kept(before, after):
    assert compress(trail(before)) == trail(after)


@settings(max_examples=max(400, settings().max_examples))
@given(
    st.lists(
        st.sampled_from(["L+", "L+", "L-", "M+", "M+", "M-", "N+", "a+", "a-", "b+", "i+"]),
        max_size=30,
    )
)
def test_it_agrees_with_the_plain_rule(words):
    events = list(map(cond, words))
    assert compress(events) == plainly(events)


@pytest.mark.parametrize("ending", ["L- b+", "b+"])
def test_a_loop_may_have_any_number_of_passes(ending):
    assert compress(trail("L+ a+") * 100_000 + trail(ending)) == trail("L+ a+ b+")


def test_loops_may_nest_past_the_recursion_limit():
    heads = [f"L{depth}" for depth in range(3000)]
    entered = [cond(f"{head}+") for head in heads]
    assert compress(entered + [cond(f"{head}-") for head in reversed(heads)]) == entered
