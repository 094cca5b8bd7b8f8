"""Our validator and our copy of the schema, held against `jsonschema` and the reference schema."""

import copy
import json
import random

import pytest
from jsonschema import Draft202012Validator

from assay.html.graph import build_graph
from assay.html.schema import first_violation
from tests.html.reports import analysed
from tests.support import ROOT, shared

GRAPH = build_graph(analysed('<p data-source="xmla">12<b>a</b><b>b</b></p>'))
VALUES = [
    None,
    True,
    False,
    0,
    1,
    -0.1,
    0.5,
    1.5,
    "",
    "x",
    "1.0",
    "2.0.0",
    "frozen",
    "rest",
    [],
    {},
]
KEYS = ["extra", "pbi_route", "source_period", "class", "children", "value"]


def containers(value):
    if isinstance(value, (dict, list)):
        yield value
        for item in value.values() if isinstance(value, dict) else value:
            yield from containers(item)


def mutants(count):
    dice = random.Random(5)
    for _ in range(count):
        graph = copy.deepcopy(GRAPH)
        part = dice.choice(list(containers(graph)))
        if isinstance(part, list):
            part.append(dice.choice(VALUES))
        elif dice.random() < 0.15:
            del part[dice.choice(list(part))]
        else:
            part[dice.choice([*part, *part, dice.choice(KEYS)])] = dice.choice(VALUES)
        yield graph


@pytest.mark.parametrize("judge", ["ours", "reference"])
def test_the_validator_agrees_with_jsonschema(judge):
    ours = ROOT / "assay" / "html" / "schemas" / "rsg.schema.json"
    path = ours if judge == "ours" else shared("html", "reference", "rsg.schema.json")
    validator = Draft202012Validator(json.loads(path.read_bytes()))
    outcomes = set()
    for graph in mutants(500):
        problem = first_violation(graph, "rsg")
        assert (problem is None) == validator.is_valid(graph), (problem, graph)
        outcomes.add(problem is None)
    assert outcomes == {True, False}


def test_a_violation_names_its_place():
    graph = copy.deepcopy(GRAPH)
    graph["root"]["children"][1]["children"][0]["children"][1]["anchor"]["value"] = ""
    place = "root.children[1].children[0].children[1].anchor.value"
    assert first_violation(graph, "rsg") == f"{place}: it must have 1 or more characters"


def test_a_frozen_node_with_a_literal_is_invalid():
    graph = copy.deepcopy(GRAPH)
    graph["root"]["data_shaped_literal"] = True
    assert first_violation(graph, "rsg").startswith("root: it must not match")


def test_a_fault_is_found_among_many_siblings():
    graph = build_graph(analysed("<br>" * 1000))
    graph["root"]["children"][1]["children"][999]["role"] = "line"
    assert first_violation(graph, "rsg").startswith("root.children[1].children[999].role")
