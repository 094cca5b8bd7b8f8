import json

import pytest

from assay import AssayError
from assay.html import graph as graph_module
from assay.html import infer, write_graph
from assay.html.graph import build_graph
from tests.html.reports import analysed, nodes
from tests.support import EXAMPLES


def test_the_file_is_plain_indented_json(tmp_path):
    awkward = '<p id="0,\n&quot;é\\" data-source="0,\nrest" data-period=0>1<b><i></i></b><br></p>'
    for graph in (infer(EXAMPLES / "html" / "report.html"), build_graph(analysed(awkward))):
        write_graph(graph, tmp_path / "graph.json")
        expected = json.dumps(graph, indent=2, ensure_ascii=False) + "\n"
        assert (tmp_path / "graph.json").read_bytes() == expected.encode()


def test_thousands_of_open_tags_give_a_graph(tmp_path):
    graph = build_graph(analysed("<font>x" * 1500))
    write_graph(graph, tmp_path / "graph.json")
    assert (tmp_path / "graph.json").read_bytes().count(b'"id"') == 1503


def test_an_id_spelled_like_a_selector_does_not_repeat_a_node_id():
    ids = [node["id"] for node in nodes(build_graph(analysed("<p id=html>a")))]
    assert (ids[0], ids[-1]) == ("html", "html#1")


@pytest.mark.parametrize(
    ("source", "route"),
    [
        ("power-bi-xmla", "xmla"),
        ("REST api", "rest"),
        ("interest", None),
        ("screenshot", "screenshot"),
    ],
)
def test_a_route_is_a_whole_word_of_the_source(source, route):
    *_, node = nodes(build_graph(analysed(f'<p data-source="{source}">a')))
    assert node["provenance"]["source"] == source
    assert node["provenance"].get("pbi_route") == route


def test_a_graph_that_breaks_the_schema_is_refused():
    structure = analysed("<p>a")
    structure.verdicts[0] = structure.verdicts[0]._replace(data_shaped=True)
    with pytest.raises(AssayError, match="invalid-graph"):
        build_graph(structure)


def test_a_graph_past_the_size_limit_is_refused(monkeypatch):
    monkeypatch.setattr(graph_module, "MAX_GRAPH_BYTES", 10_000)
    with pytest.raises(AssayError, match="graph-too-large"):
        build_graph(analysed("<div>" * 30))
