import pickle

import pytest

from assay.szs import Dataform, Status
from tests.support import shared
from tests.szs.labels import table


def test_the_whole_ontology_is_there():
    assert sum(status.is_success for status in Status.all()) == 53
    assert (len(Status.all()), len(Dataform.all())) == (82, 30)


def test_names_codes_and_parents_are_the_published_ones():
    rows = table(shared("szs", "ontology.tsv"))
    ours = {
        (term.name, term.code): sorted(parent.name for parent in term.parents)
        for term in (*Status.all(), *Dataform.all())
    }
    assert ours == {
        (row["name"], row["code"]): sorted(set(row["parents"].split(",")) - {"", "-"})
        for row in rows
    }


@pytest.mark.parametrize(
    ("word", "string"),
    [
        ("CounterSatisfiable", "counter_satisfiable"),
        ("CSA", "counter_satisfiable"),
        ("counter_satisfiable", "counter_satisfiable"),
        ("OSError", "os_error"),
        ("CPUTimeout", "cpu_timeout"),
        ("WCTimeout", "wc_timeout"),
        ("SPT", "satisfiability_preserving"),
        ("BrandNewStatus", "brand_new_status"),
    ],
)
def test_a_status_equals_its_snake_case_string(word, string):
    assert Status(word) == string
    assert {string: 1}[Status(word)]
    assert pickle.loads(pickle.dumps(Status(word))).name == Status(word).name


def test_an_unknown_status_has_no_code_and_is_no_success():
    status = Status("BrandNewStatus")
    assert (status.name, status.code, status.is_success) == ("BrandNewStatus", None, False)


def test_is_a_follows_every_parent():
    assert all(map(Status("ContradictoryAxioms").is_a, ["theorem", "CTH", "Success"]))
    assert Status("timeout").is_a("resource_out")
    assert not Status("unsatisfiable").is_a("theorem")
    assert Dataform("CNFRefutation") == "cnf_refutation"
    assert Dataform("CNFRefutation").is_a("proof")


def test_sides_are_not_read_from_is_a():
    sides = {"THM": "proved", "UNS": "proved", "CAX": "proved", "CSA": "refuted", "SAT": "refuted"}
    sides |= {"CTH": "refuted", "ESA": None, "FUN": None, "TMO": None}
    assert {code: Status(code).side for code in sides} == sides
