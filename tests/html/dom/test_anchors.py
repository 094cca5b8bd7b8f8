import random

import pytest

from assay.core.diagnostics import AssayError
from assay.html.dom import Anchor, Resolver, anchoring, anchors, parse, read_document
from tests.html.dom.soup import soup
from tests.support import shared, shared_files

# The indexes of the selectors that do not match exactly their own element.
WRONG_IN_CHROMIUM = """([source, selectors, step]) => {
  const page = new DOMParser().parseFromString(source, "text/html");
  const all = page.querySelectorAll("*");
  if (all.length !== selectors.length) return `${all.length} elements`;
  return selectors.filter((selector, index) => {
    if (index % step) return false;
    const found = page.querySelectorAll(selector);
    return found.length !== 1 || found[0] !== all[index];
  });
}"""
AWKWARD_IDS = ["1.2", "a:b", "a > b", "-", "-1", "end ", "é", "a\\b", "&#13;", "html", "x", "X"]


def wrong_in_chromium(page, document, step=1):
    selectors = [anchor.selector for anchor in anchors(document)]
    return page.evaluate(WRONG_IN_CHROMIUM, [document.source, selectors, step])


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


def test_anchors_of_awkward_pages_hold_here_and_in_chromium(page):
    named = "".join(f'<div id="{name}"><o:p>.</o:p></div>' for name in AWKWARD_IDS)
    sources = [named, f"<!doctype html>{named}", "<svg><linearGradient/></svg>" + "<font>" * 530]
    dice = random.Random(3)
    for source in [*sources, *(soup(dice, 30) for _ in range(60))]:
        document = parse(source)
        assert resolved(document) == document.elements, source
        assert wrong_in_chromium(page, document) == [], source


@pytest.mark.parametrize(
    "file", [*shared_files("html/real/*"), *shared_files("html/pairs/*/*.html")]
)
def test_anchors_of_real_reports_hold_in_chromium(page, file):
    document = read_document(shared(file))
    # A query scans the whole page, so a large one is sampled.
    assert wrong_in_chromium(page, document, step=1 + len(document.elements) // 300) == []
    page.problems.clear()  # Chromium remarks on the reports' own markup.


def test_a_graph_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(anchoring, "MAX_ANCHOR_CHARS", 10_000)
    with pytest.raises(AssayError, match="graph-too-large"):
        anchors(parse("<div>" * 100))
