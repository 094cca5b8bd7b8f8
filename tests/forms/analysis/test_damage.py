"""Damaged code and properties never stop the analysis, and its records still fit together."""

import random
import re

import pytest

from assay.forms.evidence import Rule
from assay.forms.pipeline import extract
from tests.forms.analysis.building import block, button, item
from tests.support import EXAMPLES

WORDS = ("", "", ";", "(", "'", "RAISE", "RETURN", "END", "EXCEPTION", "GO_BLOCK", "false", "1e999")
# Every value but those without which the file would be no export of this form.
VALUE = re.compile(r'(?<!FormModule)(?<!Module) (?!version|encoding|xmlns)(\w+)="([^"]*)"')


def damaged(value, chance):
    pieces = re.findall(r"&amp;#10;|&#?\w+;|[\w-]+|.", value) or [""]
    pieces[chance.randrange(len(pieces))] = chance.choice([*WORDS, *pieces])
    return "".join(pieces)


@pytest.mark.parametrize("seed", range(20))
def test_a_damaged_example_gives_evidence_that_holds_together(tmp_path, seed):
    chance = random.Random(seed)

    def value(match):
        is_hit = chance.random() < (0.6 if match[1].endswith("Text") else 0.1)
        return f' {match[1]}="{damaged(match[2], chance)}"' if is_hit else match[0]

    for source in (EXAMPLES / "forms").glob("[df]*/*"):
        text = VALUE.sub(value, source.read_text(encoding="utf-8"))
        (tmp_path / source.name).write_text(text, encoding="utf-8")
    evidence = extract([tmp_path], "rentals_fmb.xml").evidence
    rules = {rule.fact_id for rule in evidence.facts(Rule)}
    gaps = {gap.gap_id for gap in evidence.gaps}
    assert len({path.path_id for path in evidence.paths}) == len(evidence.paths) > 0
    for path in evidence.paths:
        assert rules.issuperset(c.fact_id for c in path.validations + path.defaults_and_derivations)
        assert gaps.issuperset(path.gap_ids)
    assert "incomplete" not in [metric.status for metric in evidence.coverage]


def test_a_handler_that_names_no_exception_costs_a_gap(form):
    evidence = form(button("BEGIN NULL; EXCEPTION WHEN THEN RAISE; END;"))
    assert [gap.gap_kind for gap in evidence.gaps] == ["partial_parse"]


def test_of_two_blocks_or_items_with_one_name_the_first_is_read(form):
    evidence = form(block("B", item("I"), item("I"), table="one"), block("B", table="two"))
    assert [use.table for use in evidence.module.tables] == ["ONE"]
    assert [each.key for each in evidence.module.items] == ["B.I"]
