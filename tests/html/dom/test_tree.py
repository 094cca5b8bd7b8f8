import random
import sys

import pytest

from assay.core.diagnostics import AssayError
from assay.html.dom import (
    Comment,
    Element,
    Lines,
    SourceMap,
    Text,
    attribute_spans,
    builder,
    parse,
    parse_bytes,
)
from assay.html.dom.references import read_attribute, read_raw, read_text
from tests.html.dom.soup import soup
from tests.html.dom.trees import IN_CHROMIUM, outline

# Where Chromium departs from the standard, as fuzzing against it found.
CHROMIUM_HABITS = [
    "<linearGradient><svg></linearGradient>x",
    "<p><font>x</p></body>\n</html>",
    "<template><col>a b",
    "<template><table><form>",
    "&#0;<frameset>",
]
DEEP_TAILS = [
    "a<br>b<!--c--><p>x<b>y</b>z</p>w",
    "<table>x<b>k<tr><td>1<td>2</table>x",
    "<svg><g/><g>t</g></svg><script>s</script>",
    "<template><i>x<u>y</u></i></template>",
    "<b><p>x</b>y",
]


def markup(node):
    if not isinstance(node, Element):
        return node.data
    return f"{node.tag}({' '.join(map(markup, node.children))})"


@pytest.mark.parametrize(
    ("source", "body"),
    [
        ("<p>a<p>b", "p(a) p(b)"),
        ("<table><td>1<td>2", "table(tbody(tr(td(1) td(2))))"),
        ("<table>x<tr></table>", "x table(tbody(tr()))"),
        ("<b>1<p>2</b>3", "b(1) p(b(2) 3)"),
        ("<div/>a", "div(a)"),
        ("<p><o:p>a</o:p><ix:nonFraction>5", "p(o:p(a) ix:nonfraction(5))"),
        ("<svg><clippath/><foreignobject><p>a", "svg(clipPath() foreignObject(p(a)))"),
        ("<p>&euro;5 &#128; &notit;", "p(€5 € ¬it;)"),
    ],
)
def test_tree_is_a_browsers(source, body):
    assert markup(parse(source).root.elements[1]) == f"body({body})"


def test_tree_equals_chromiums(parser_tab):
    dice = random.Random(7)
    sources = [soup(dice, 30) for _ in range(1200)] + CHROMIUM_HABITS
    sources += ["<div>" * depth + tail for depth in (509, 511, 600) for tail in DEEP_TAILS]
    for source, expected in zip(sources, parser_tab.evaluate(IN_CHROMIUM, sources)):
        assert outline(parse(source)) == expected, source


def check_spans(source):
    document = parse(source)
    for element in document.elements:
        assert 0 <= element.start <= element.inner_start <= element.inner_end <= element.end
        assert element.end <= len(source)
        assert element.implied or source[element.start] + source[element.inner_start - 1] == "<>"
        for name, span in attribute_spans(document, element).items():
            assert read_attribute(source[span.value_start : span.value_end]) == element.attrs[name]
        for child in element.children:
            assert child.parent is element
            if isinstance(child, Comment):
                assert read_raw(source[child.start : child.end]) == child.data
            elif isinstance(child, Text):
                assert "".join(piece.data for piece in child.pieces) == child.data
                for start, end, data, raw in child.pieces:
                    written = read_raw(source[start:end])
                    assert start == end or data == (written if raw else read_text(written))


def test_spans_lead_back_to_the_source():
    dice = random.Random(11)
    for _ in range(2500):
        source = soup(dice, 25)
        cut = dice.randrange(len(source))
        check_spans(source[:cut] + dice.choice(["", "", *"\0<>\"'&/\r"]) + source[cut:])


@pytest.mark.parametrize("source", ["<svg></body><svg>", "<math></html><rb><input>"])
def test_an_element_opened_after_the_end_of_the_body_has_a_span(source):
    check_spans(source)


def test_an_elements_span_takes_in_its_end_tag_if_it_has_one():
    source = "<body><ul><li>a<li>b</li></ul><h1>c</h2>\n</body>\n</html>\n"
    spans = [source[element.start : element.end] for element in parse(source).elements[2:]]
    assert spans[0] == source.removesuffix("\n</html>\n")
    assert spans[1:] == ["<ul><li>a<li>b</li></ul>", "<li>a", "<li>b</li>", "<h1>c</h2>"]


def test_offsets_in_text_map_past_references_and_line_ends():
    document = parse("<p>a&amp;b\r\n&euro;1&#48;\r\nend")
    (piece,) = document.elements[-1].children[0].pieces
    start, end = SourceMap(document.source, piece).span(4, 7)
    assert (piece.data[4:7], document.source[start:end]) == ("€10", "&euro;1&#48;")
    assert Lines(document).at(start) == document.line(start) == 2


def steps(source):
    """The lines of Python that a parse runs, which unlike its time is the same on every run."""
    count = 0

    def trace(frame, event, argument):
        nonlocal count
        count += 1
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        parse(source)
    finally:
        sys.settrace(before)
    return count


@pytest.mark.parametrize(
    "make",
    [
        lambda n: "<p><button>" + "<div>" * n,
        lambda n: "<span>" * n + "</i></x><li></li>" * n,
        lambda n: "".join(f"<font size={i}>" for i in range(n)) * 4 + "</b>" * n,
        lambda n: "<b>" + "<div>" * n + "</b>" * n,
        lambda n: "<svg>" + "<g>" * n + "</x>" * n,
        lambda n: "<div>" * n + "<table></table>" * n,
        lambda n: "<table>" + "a<br>" * n,
    ],
)
def test_work_is_linear_in_tags_left_open(make):
    assert steps(make(600)) < 4.4 * steps(make(150))


def test_a_page_past_the_node_limit_is_refused(monkeypatch):
    monkeypatch.setattr(builder, "MAX_NODES", 50)
    with pytest.raises(AssayError, match=r"big\.html:2: .*\[too-many-nodes\]"):
        parse("<p>\n" + "<br>" * 60, "big.html")


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (b"", "empty-file"),
        (b"\xef\xbb\xbf \r\n", "empty-file"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary-file"),
        (b"%PDF-1.7\n<p>", "not-html"),
        (b"region,revenue\nNorth,5\n", "not-html"),
        (b'{"html": "<p>5</p>"}', "not-html"),
        (b'<?xml version="1.0"?><feed><title>News</title></feed>', "not-html"),
    ],
)
def test_what_is_not_a_page_is_refused(data, code):
    with pytest.raises(AssayError) as refusal:
        parse_bytes(data)
    assert refusal.value.diagnostics[0].code == code
