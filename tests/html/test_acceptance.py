"""The lane's acceptance test. It needs no test runner: `python tests/html/test_acceptance.py`.

Each case runs on our annotated example, and on the reference sample too where that is at hand.
"""

import contextlib
import io
import json
import os
import re
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT))

from assay.cli import main  # noqa: E402
from assay.html import detect_data_shaped_literal, infer  # noqa: E402
from assay.html.dom import read_document  # noqa: E402
from assay.html.schema import first_violation  # noqa: E402
from tests.html.reports import marked, nodes  # noqa: E402

EXAMPLES = ROOT / "examples" / "html"
REFERENCE = ROOT.parent / "shared" / "html" / "reference"
SAMPLES = {EXAMPLES / "report-annotated.html": EXAMPLES / "new-data.json"}
if REFERENCE.is_dir() or os.environ.get("CI"):
    SAMPLES[REFERENCE / "sample-report.html"] = REFERENCE / "new-data.sample.json"


def run_infer(report):
    """The command's summary, and the graph that it wrote."""
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()) as out:
        copy, graph = Path(folder, report.name), Path(folder, "rsg.json")
        copy.write_bytes(report.read_bytes())
        files = ["--in", str(copy), "--out", str(graph), "--root", folder]
        assert main(["html", "infer", *files, "--format", "json"]) == 0
        return json.loads(out.getvalue()), json.loads(graph.read_bytes())


def binds(report):
    return set(re.findall(r'<\w[^<>]* data-bind="([^"]+)"', report.read_text(encoding="utf-8")))


def test_the_sample_parses_to_a_node_for_each_element():
    for report in SAMPLES:
        summary, graph = run_infer(report)
        ids = [node["id"] for node in nodes(graph)]
        assert len(set(ids)) == summary["total_nodes"] == len(read_document(report).elements) > 80


def test_the_graph_validates_against_the_schema():
    for report in SAMPLES:
        graph = run_infer(report)[1]
        assert first_violation(graph, "rsg") is None
        graph["root"]["class"] = "thawed"
        assert "root.class" in first_violation(graph, "rsg")


def test_every_data_bind_is_found_and_none_is_frozen():
    for report in SAMPLES:
        summary, graph = run_infer(report)
        assert summary["data_binds_found"] == sorted(binds(report)) != []
        for element, node in zip(read_document(report).elements, nodes(graph)):
            if "data-bind" in element.attrs:
                assert node["class"] in ("surgical", "regenerate"), node["id"]


def test_the_detector_flags_a_year_and_a_percent_shaped_tagline():
    assert "year" in detect_data_shaped_literal("Fiscal Year 2024 was our first")["kinds"]
    assert "percent" in detect_data_shaped_literal("100% Committed to You")["kinds"]
    nothing = {"is_data_shaped": False, "kinds": [], "matches": []}
    for text in ("Executive Summary", "Skip to main content", "Revenue by Region", ""):
        assert detect_data_shaped_literal(text) == nothing


def test_a_literal_demotes_a_node_that_is_annotated_frozen():
    assert marked('<p id=it data-role="frozen">Committed to You').rebind_class == "frozen"
    assert marked('<p id=it data-role="frozen">100% Committed').rebind_class == "needs-review"
    for report in SAMPLES:
        shaped = [node for node in nodes(infer(report)) if node["data_shaped_literal"]]
        assert shaped and all(node["class"] != "frozen" for node in shaped)


def test_a_picture_is_regenerated_though_it_is_annotated_frozen():
    assert marked('<img id=it src="logo.png" data-role="frozen">').rebind_class == "regenerate"


def test_the_new_data_covers_every_binding():
    for report, new_data in SAMPLES.items():
        bindings = json.loads(new_data.read_bytes())["bindings"]
        assert set(bindings) >= set(run_infer(report)[0]["data_binds_found"])
        assert all(bindings.values())


if __name__ == "__main__":
    cases = [case for name, case in list(globals().items()) if name.startswith("test_")]
    for case in cases:
        case()
        print("ok", case.__name__)
    print(f"{len(cases)} passed, on {len(SAMPLES)} sample reports")
