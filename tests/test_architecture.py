"""The direction of imports, as docs/architecture.md states it."""

import ast
import functools
import subprocess
import sys

import pytest

from assay.cli import LANES
from tests.support import ROOT

MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts): path
    for path in sorted((ROOT / "assay").rglob("*.py"))
}

# What each stage of the forms lane may import from the lane, besides itself.
FORMS_STAGES = {
    "plsql": set(),
    "evidence": {"plsql"},
    "sources": {"plsql", "evidence"},
    "analysis": {"plsql", "sources", "evidence"},
    "merge": {"plsql", "sources", "evidence", "analysis"},
    "package": {"plsql", "sources", "evidence", "merge"},
}


@functools.cache
def imports(module):
    """Every name that `module` imports, at any depth of its code."""
    names = []
    for node in ast.walk(ast.parse(MODULES[module].read_bytes())):
        if isinstance(node, ast.Import):
            names.extend(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = module.split(".")[: -node.level] if node.level else []
            package = ".".join(filter(None, [*base, node.module]))
            names.extend(f"{package}.{alias.name}" for alias in node.names)
    return names


def crossings(source, targets):
    return [
        (module, name)
        for module in MODULES
        if module.startswith(f"{source}.")
        for name in imports(module)
        if any(f"{name}.".startswith(f"{target}.") for target in targets)
    ]


def test_an_import_across_packages_is_seen():
    assert crossings("assay.szs", ["assay.core"])


@pytest.mark.parametrize("package", ["core", *LANES])
def test_nothing_imports_another_lane(package):
    others = [f"assay.{name}" for name in [*LANES, "cli"] if name != package]
    assert crossings(f"assay.{package}", others) == []


@pytest.mark.parametrize("stage", FORMS_STAGES)
def test_a_forms_stage_imports_only_earlier_ones(stage):
    later = {*FORMS_STAGES, "pipeline", "compiler", "estate", "cli"}
    later -= {stage, *FORMS_STAGES[stage]}
    assert crossings(f"assay.forms.{stage}", [f"assay.forms.{name}" for name in later]) == []


def test_the_html_lane_imports_no_dependency_and_no_way_out_of_the_process():
    barred = [
        "jinja2",
        "msgspec",
        "rich",
        "sqlglot",
        "socket",
        "subprocess",
        "http",
        "urllib.request",
    ]
    assert crossings("assay.html", barred) == []


def test_only_szs_starts_programs_and_nothing_uses_the_network():
    assert crossings("assay", ["socket", "http", "urllib.request", "ssl"]) == []
    assert {module.split(".")[1] for module, _ in crossings("assay", ["subprocess"])} == {"szs"}


@pytest.mark.parametrize("lane", LANES)
def test_a_command_loads_its_own_lane_alone(lane):
    code = f"import sys, assay.cli; assay.cli.build_parser({lane!r}); print(*sys.modules)"
    run = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, check=True)
    loaded = run.stdout.decode().split()
    assert [name for name in LANES if f"assay.{name}" in loaded] == [lane]
