import random

import pytest

from assay.core.diagnostics import AssayError
from assay.html.dom import Anchor, Resolver, anchoring, anchors, parse
from tests.html.dom.chromium import wrong_in_chromium
from tests.html.dom.soup import soup

AWKWARD_IDS = ["1.2", "a:b", "a > b", "-", "-1", "end ", "é", "a\\b", "&#13;", "html", "x", "X"]


def resolved(document):
    return list(map(Resolver(document).find, anchors(document)))


def test_a_path_starts_at_the_closest_id_that_is_not_repeated():
    document = parse("<div id=1a><p id=x><o:p></o:p><p id=x>")
    assert anchors(document)[2:] == [
        ("css_selector", "html > body:nth-of-type(1)"),
        ("element_id", "1a"),
        ("css_selector", r"#\31 a > p:nth-of-type(1)"),
        ("css_selector", r"#\31 a > p:nth-of-type(1) > o\:p:nth-of-type(1)"),
        ("css_selector", r"#\31 a > p:nth-of-type(2)"),
    ]


@pytest.mark.parametrize(
    "value", ["#x", "#y > p:nth-of-type(2)", "#y > p", "#y > p:nth-of-type(0)", "p", " > ", "#\\"]
)
def test_an_anchor_that_does_not_hold_finds_nothing(value):
    document = parse("<div id=y><p id=x></p></div><p id=x>")
    assert Resolver(document).find(Anchor("css_selector", value)) is None


def test_anchors_of_awkward_pages_hold_here_and_in_chromium(parser_tab):
    named = "".join(f'<div id="{name}"><o:p>.</o:p></div>' for name in AWKWARD_IDS)
    sources = [named, f"<!doctype html>{named}", "<svg><linearGradient/></svg>" + "<font>" * 530]
    dice = random.Random(3)
    for source in [*sources, *(soup(dice, 30) for _ in range(60))]:
        document = parse(source)
        assert resolved(document) == document.elements, source
        assert wrong_in_chromium(parser_tab, document) == [], source


def test_a_graph_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(anchoring, "MAX_ANCHOR_CHARS", 10_000)
    with pytest.raises(AssayError, match="graph-too-large"):
        anchors(parse("<div>" * 100))
