import pytest
from hypothesis import given
from hypothesis import strategies as st

from assay.core.diagnostics import AssayError
from assay.core.spreadsheet import csv_line, csv_text, read_sheet


def cells(text):
    return [row.cells for row in read_sheet("values.csv", text, ["key", "new"]).rows]


def test_a_formula_is_written_as_text_and_a_number_as_a_number():
    assert csv_line(["=1+1", "@x", "-cmd", "-1.5", 7]) == "'=1+1,'@x,'-cmd,-1.5,7\n"


@given(st.text("a1=+-@',;\"\t\r\n "))
def test_what_is_written_is_read_back(value):
    assert cells(csv_text([["key", "new"], ["k", value]])) == [{"key": "k", "new": value}]


@pytest.mark.parametrize(
    "text",
    [
        'key,new\nsales,"1,5"\n',
        "key;new\r\nsales;1,5\r\n",
        "sep=;\nkey;new\nsales;1,5\n",
        "Figures, third quarter;;\n;;\n KEY ;New;\nsales;1,5;\n;;\n",
        "new\tkey\n1,5\tsales",
    ],
)
def test_a_sheet_reads_the_same_however_it_was_saved(text):
    assert cells(text) == [{"key": "sales", "new": "1,5"}]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,value\n", r"values.csv:1: .*missing-headings"),
        ("key,new,new\n", r"values.csv:1: .*repeated-heading"),
        ("key,new\na,1\nb,1,5\n", r"values.csv:3: .*extra-cells"),
        ('key,new\na,"1\n', r"values.csv:2: .*bad-csv"),
    ],
)
def test_an_ambiguous_sheet_is_refused_with_its_line(text, message):
    with pytest.raises(AssayError, match=message):
        cells(text)
