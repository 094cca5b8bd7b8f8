"""What docs/limits.md refuses is refused by name, also with 1 GB of memory or a full disk."""

import gzip
import os
import shutil
import sys

import pytest

from assay.core.files import MB
from tests.support import EXAMPLES, run_assay

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")

MANY = 100_000
FORM = '<Module><FormModule Name="F">{}</FormModule></Module>'
COMPILE = ["forms", "compile", "in", "--out", "out"]
EXTRACT = ["traces", "extract", "--logs", "in", "--out", "out"]
INFER = ["html", "infer", "--in", "in", "--out", "out"]
CLASSIFY = ["szs", "classify", "in"]


def run_capped(command, cwd, limit="RLIMIT_AS", size=1024 * MB):
    import resource

    def cap():
        resource.setrlimit(getattr(resource, limit), (size, size))

    return run_assay(*command, cwd=cwd, preexec_fn=cap)


def entities(path):
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    path.write_text(f'<!DOCTYPE Module [<!ENTITY e0 "x">{levels}]>' + FORM.format("&e12;"))


def nested_xml(path):
    path.write_text(FORM.format("<Block>" * MANY + "</Block>" * MANY))


def nested_html(path):
    path.write_text("<div>1" * MANY)


def nested_json(path):
    path.write_text("[" * MANY + "]" * MANY)


def gzip_bomb(path):
    path.write_bytes(gzip.compress(b"\n" * (8 * MB)) * 1000)


def endless_line(path):
    with path.open("wb") as file:
        file.write(b"x" * MB)
        file.truncate(2048 * MB)  # The rest is a hole, which takes no disk.


def pipe(path):
    os.mkfifo(path)


def link_loop(path):
    path.symlink_to(path.name)


@pytest.mark.parametrize(
    ("make", "command", "code"),
    [
        (entities, COMPILE, "xml-entity"),
        (nested_xml, COMPILE, "too-deep"),
        (link_loop, COMPILE, "symlink-loop"),
        (gzip_bomb, EXTRACT, "gzip-bomb"),
        (endless_line, EXTRACT, "line-too-long"),
        (link_loop, EXTRACT, "symlink-loop"),
        (nested_html, INFER, "graph-too-large"),
        (endless_line, INFER, "too-large"),
        (pipe, INFER, "not-a-file"),
        (gzip_bomb, CLASSIFY, "gzip-bomb"),
        (endless_line, CLASSIFY, "line-too-long"),
        (nested_json, ["szs", "isabelle", "in"], "bad-json"),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else None,
)
def test_input_past_a_limit_is_refused_by_name(tmp_path, make, command, code):
    make(tmp_path / "in")
    run = run_capped(command, tmp_path)
    assert run.returncode == 2
    assert f"[{code}]" in run.stderr
    assert os.listdir(tmp_path) == ["in"]


def test_a_pipe_a_loop_and_deep_parentheses_cost_a_bundle_only_themselves(tmp_path):
    bundle = tmp_path / "in"
    bundle.mkdir()
    trigger = f'<Trigger Name="PRE-FORM" TriggerText="x := {"(" * MANY}1{")" * MANY};"/>'
    (bundle / "f_fmb.xml").write_text(FORM.format(trigger))
    os.mkfifo(bundle / "schema.sql")
    (bundle / "again").symlink_to(".")
    run = run_capped([*COMPILE, "--evidence", "f.json"], tmp_path)
    assert run.returncode == 0
    assert "[not-a-file]" in run.stderr and "[symlink-loop]" in run.stderr
    assert "partial_parse" in (tmp_path / "f.json").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("example", "command"),
    [
        ("forms", [*COMPILE, "--module", "RENTALS"]),
        ("traces/runtime.ndjson", EXTRACT),
        ("html/report.html", INFER),
        ("szs/runs.jsonl", ["szs", "report", "in", "--out", "out"]),
    ],
)
def test_a_full_disk_leaves_earlier_output_whole(assay, tmp_path, monkeypatch, example, command):
    def files():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    source = EXAMPLES / example
    (shutil.copytree if source.is_dir() else shutil.copy)(source, tmp_path / "in")
    monkeypatch.chdir(tmp_path)
    assert assay(*command).returncode == 0
    if source.is_dir():  # A package is written again only when a source has changed.
        (tmp_path / "in" / "form" / "rentlib.pld").unlink()
    before = files()
    run = run_capped(command, tmp_path, "RLIMIT_FSIZE", 4096)
    assert run.returncode == 2
    assert "[disk-full]" in run.stderr
    assert files() == before
