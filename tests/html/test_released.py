"""A graph and decisions that release 0.1 wrote still open, and today's graph has their fields."""

import json

from assay.core.diagnostics import ignore
from assay.html import infer, write_graph
from assay.html.decisions import read_decisions
from assay.html.reading import read_structure
from assay.html.schema import first_violation
from assay.html.structure import Options
from tests.html.reports import nodes
from tests.support import ROOT

RELEASED = ROOT / "tests" / "released" / "0.1" / "html"


def test_a_stored_graph_is_valid_and_is_written_back_whole(tmp_path):
    stored = (RELEASED / "report.rsg.json").read_bytes()
    assert first_violation(json.loads(stored), "rsg") is None
    write_graph(json.loads(stored), tmp_path / "graph.json")
    assert (tmp_path / "graph.json").read_bytes() == stored


def test_todays_graph_has_the_same_fields_and_anchors():
    def outline(graph):
        return list(graph), [[*n, *n["provenance"], n["id"], n["anchor"]] for n in nodes(graph)]

    stored = json.loads((RELEASED / "report.rsg.json").read_bytes())
    assert outline(infer(RELEASED / "report.html")) == outline(stored)


def test_stored_decisions_find_their_nodes():
    structure, warnings = read_structure(RELEASED / "report.html", Options(), ignore), []
    decided = read_decisions(RELEASED / "report.decisions.json", structure, warnings.append)
    tags = {structure.page.tags[index]: chosen for index, chosen in decided.items()}
    assert (tags, warnings) == ({"h2": "frozen", "img": "frozen"}, [])
