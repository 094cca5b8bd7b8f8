"""Real reports: another issue can be read back in, and the reference sample takes its values."""

import json

import pytest

from assay.core.diagnostics import AssayError
from assay.html.dom import read_document
from tests.html.reissue.support import Case, codes, visible_text
from tests.support import shared

FIVE = ["logo-header", "pbi-screenshot", "chart-region-mix"]
FIVE += ["exec-summary-narrative", "outlook-narrative"]


@pytest.mark.parametrize("form", ["json", "csv"])
@pytest.mark.parametrize(
    "pair", ["gen-jasper-german", "gen-pandoc-french", "gen-jupyter-kpi", "coverage-index"]
)
def test_values_from_the_next_issue_give_its_visible_text(pair, form, tmp_path):
    first, second = (shared("html/pairs", pair, name) for name in ("a.html", "b.html"))
    case = Case(tmp_path, first, compare=second)
    values = case.write_values(f"b.{form}", other_issue=second)
    assert visible_text(case.rebind(values)) == visible_text(read_document(second).source)
    assert case.verify(values).failures == []


@pytest.fixture
def sample(tmp_path):
    return Case(tmp_path, shared("html/reference/sample-report.html"))


@pytest.fixture
def new_data():
    return shared("html/reference/new-data.sample.json")


def test_the_manifest_is_valid_by_the_reference_schema(sample):
    import jsonschema

    schema = json.loads(shared("html/reference/binding-manifest.schema.json").read_bytes())
    jsonschema.validate(json.loads(sample.manifest.read_bytes()), schema)


def test_the_sample_lacks_three_images_and_two_narratives(sample, new_data):
    with pytest.raises(AssayError) as refusal:
        sample.rebind(new_data)
    assert codes(refusal) == ["no-content"] * 5
    assert all(f"#{name} " in str(refusal.value) for name in FIVE)
    assert not sample.out.exists()


def test_the_sample_takes_its_fourteen_keys_and_verify_names_the_rest(sample, new_data):
    sample.rebind(new_data, keep_unbound=True)
    bound = [each for each in read_document(sample.out).elements if "data-bind" in each.attrs]
    expected = json.loads(new_data.read_bytes())["bindings"]
    assert {(each.attrs["data-bind"], each.text) for each in bound} == set(expected.items())
    assert {each.attrs.get("data-period") for each in bound} == {"2025-Q2", None}
    failures = sample.verify(new_data).failures
    assert {f"#{name}" for name in FIVE} <= {each.anchor for each in failures}
    assert {each.anchor for each in failures if each.check == "V4"} >= {
        "html > head:nth-of-type(1) > title:nth-of-type(1)",
        "#tbl-region-revenue > caption:nth-of-type(1)",
        "#report-footer > p:nth-of-type(2)",
    }
