"""`infer` and `review` as commands: flags, the summary, the path guard and ordinary files."""

import json
import os

import pytest

from assay import AssayError
from assay.html import infer
from tests.html.reports import nodes
from tests.support import EXAMPLES

REPORT = (EXAMPLES / "html" / "report.html").read_text(encoding="utf-8")


@pytest.fixture(autouse=True)
def work(tmp_path, monkeypatch):
    folder = tmp_path / "work"
    (folder / ".git").mkdir(parents=True)
    for place in (tmp_path, folder):
        (place / "report.html").write_text(REPORT, encoding="utf-8")
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def graph(assay, work):
    def run(*flags, report="report.html"):
        result = assay("html", "infer", "--in", report, "--out", "out/graph.json", *flags)
        assert result.returncode == 0, result.stderr
        return json.loads((work / "out" / "graph.json").read_bytes())

    return run


def test_the_command_and_the_function_give_one_graph(graph):
    assert graph("--template-id", "sales") == infer("report.html", template_id="sales")
    assert graph()["template_id"] == "report"


def test_the_graph_can_go_to_standard_output(assay):
    run = assay("html", "infer", "--in", "report.html", "--out", "-")
    assert json.loads(run.stdout) == infer("report.html")


def test_the_threshold_sends_weaker_verdicts_to_review(graph):
    for node in nodes(graph("--confidence-threshold", "0.8")):
        assert (node["class"] == "needs-review") == (node["confidence"] < 0.8)


@pytest.mark.parametrize("threshold", ["1.5", "-1", "nan", "high"])
def test_a_threshold_out_of_range_is_a_usage_error(assay, threshold):
    flags = ["--in", "report.html", "--out", "g.json", f"--confidence-threshold={threshold}"]
    assert assay("html", "infer", *flags).returncode == 2


def test_the_function_checks_the_threshold_too():
    with pytest.raises(AssayError, match="bad-option"):
        infer("report.html", confidence_threshold=2)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_entities_are_data(graph, work, encoding):
    (work / "names.txt").write_bytes("# clients\r\n\r\n harbour  LANE \r\n".encode(encoding))
    heading = next(n for n in nodes(graph("--entities", "names.txt")) if n["role"] == "heading")
    assert heading["data_shaped_literal"] and heading["class"] != "frozen"


def test_an_empty_list_of_entities_is_warned_of(assay, work):
    (work / "names.txt").write_text("# none yet")
    run = assay("html", "infer", "--in", "report.html", "--out", "-", "--entities", "names.txt")
    assert (run.returncode, run.stderr[-14:]) == (0, "[no-entities]\n")


def test_compare_thaws_what_differs(graph, work):
    (work / "next.html").write_text(REPORT.replace("Overheads", "Rent"), encoding="utf-8")
    pairs = zip(nodes(graph()), nodes(graph("--compare", "next.html")))
    thawed = [b["id"] for a, b in pairs if a["class"] == "frozen" != b["class"]]
    steps = [
        "table:nth-of-type(1)",
        "tbody:nth-of-type(1)",
        "tr:nth-of-type(4)",
        "th:nth-of-type(1)",
    ]
    assert thawed == [" > ".join(["#profit", *steps])]


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8-sig", "\n"), ("utf-16", "\r\n"), ("utf-8", "\r\n\r\n")]
)
def test_a_report_as_people_save_it_gives_the_same_graph(graph, work, encoding, newline):
    (work / "Bilan été.HTM").write_bytes(REPORT.replace("\n", newline).encode(encoding))
    assert graph("--template-id", "report", report="Bilan été.HTM") == graph()


@pytest.mark.parametrize("command", ["infer", "review"])
@pytest.mark.parametrize(
    ("flag", "path", "code"),
    [
        ("--in", "../report.html", "path-outside-root"),
        ("--in", "sub\\..\\report.html", "path-outside-root"),
        ("--in", "{outside}/report.html", "path-outside-root"),
        ("--in", "link/report.html", "path-outside-root"),
        ("--out", "link/graph.json", "path-outside-root"),
        ("--out", "{outside}/work-too/graph.json", "path-outside-root"),
        ("--compare", "link/report.html", "path-outside-root"),
        ("--entities", "link/report.html", "path-outside-root"),
        ("--out", "", "empty-path"),
        ("--entities", "", "empty-path"),
        ("--in", ".git", "not-a-file"),
        ("--in", "absent.html", "not-found"),
        ("--in", "loop", "symlink-loop"),
        ("--out", "./report.html", "output-is-input"),
        ("--root", "absent", "not-a-folder"),
    ],
)
def test_a_path_that_may_not_be_used_is_refused(assay, work, command, flag, path, code):
    (work / "link").symlink_to(work.parent)
    (work / "loop").symlink_to(work / "loop")
    flags = {"--in": "report.html", "--out": "g.json", flag: path.format(outside=work.parent)}
    run = assay("html", command, *(word for pair in flags.items() for word in pair))
    assert (run.returncode, run.stdout) == (2, "")
    assert run.stderr.endswith(f"[{code}]\n")
    assert code != "path-outside-root" or "--root" in run.stderr
    assert sorted(os.listdir(work)) == [".git", "link", "loop", "report.html"]
    assert sorted(os.listdir(work.parent)) == ["report.html", "work"]
    assert (work / "report.html").read_text(encoding="utf-8") == REPORT


def test_the_root_is_the_flag_else_the_work_tree_else_here(assay, work, monkeypatch):
    def exits(report, *flags):
        return assay("html", "infer", "--in", report, "--out", "g.json", *flags).returncode

    (work / "sub").mkdir()
    monkeypatch.chdir(work / "sub")
    assert exits(work / "report.html") == 0
    assert exits(work.parent / "report.html", "--root", work.parent) == 0
    (work / ".git").rmdir()
    assert exits(work / "report.html") == 2


@pytest.mark.parametrize(
    ("content", "code"),
    [(b"", "empty-file"), (b"\x89PNG\0\0\0\r\x01\x02", "binary-file"), (b"a,b\n1,2", "not-html")],
)
def test_what_is_no_report_is_named_and_earlier_output_stays(assay, work, content, code):
    (work / "report.html").write_bytes(content)
    (work / "g.json").write_text("earlier")
    run = assay("html", "infer", "--in", "report.html", "--out", "g.json", "--format", "json")
    assert run.returncode == 2
    assert run.stderr.endswith(f"[{code}]\n")
    assert json.loads(run.stdout) == {"ok": False, "error": run.stderr.strip()}
    assert (work / "g.json").read_text() == "earlier"
