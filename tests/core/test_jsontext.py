import json
from decimal import Decimal

import pytest

from assay.core.diagnostics import AssayError
from assay.core.jsontext import decoding_json


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('{"a": 1\n "b": 2}', "in.json:2: the JSON cannot be read (Expecting ',' delimiter)"),
        ("[" * 1_000_000, "in.json: the JSON is nested too deeply"),
        ("1e" + "9" * 30, "holds an enormous number"),
    ],
    ids=["syntax", "nesting", "number"],
)
def test_each_failure_of_the_decoder_is_a_diagnostic(text, said):
    with pytest.raises(AssayError) as raised, decoding_json("in.json", "bad-json", "mend it"):
        json.loads(text, parse_float=Decimal)
    assert said in str(raised.value)
    assert str(raised.value).endswith("; mend it [bad-json]")
