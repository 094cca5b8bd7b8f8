import pytest

from assay.forms.plsql.highlight import highlight
from assay.forms.plsql.lexer import Tokens, string_value


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("a -- it's\n/* ' */ b\0", "A B"),
        ("if:system.x<>1then", "IF : SYSTEM . X <> 1 THEN"),
        ("cg$ctrl.no#:=1..n", "CG$CTRL . NO# := 1 .. N"),
        ("x||'--'||1.5e3", "X || '--' || 1.5E3"),
        ("größe（名前，1）；", "GRÖSSE ( 名前 , 1 ) ;"),
    ],
)
def test_text_becomes_upper_case_keys(text, keys):
    tokens = Tokens(text)
    assert tokens.keys[: tokens.count] == keys.split()


@pytest.mark.parametrize(
    ("literal", "value"),
    [
        ("'it''s'", "it's"),
        ("''", ""),
        ("q'[it's [x]]'", "it's [x]"),
        ("nQ'!a'b!'", "a'b"),
        ("N'a\n;'", "a\n;"),
    ],
)
def test_a_string_is_one_token_with_its_value(literal, value):
    tokens = Tokens(literal)
    assert (tokens.count, string_value(tokens.raw[0])) == (1, value)


def test_every_kind_of_line_end_counts_once():
    tokens = Tokens("a\r\nb\rc\n/*\n*/d", first_line=10)
    assert [tokens.line(index) for index in range(tokens.count)] == [10, 11, 12, 14]


def test_highlighting_classifies_and_names():
    spans = highlight("-- why\nIF :b.i > 1 THEN pkg.go('end'); END IF;")
    assert [(s.kind, s.name or s.text, s.line) for s in spans if s.kind != "plain"][:7] == [
        ("comment", "-- why\n", 1),
        ("keyword", "IF", 2),
        ("bind", "B.I", 2),
        ("number", "1", 2),
        ("keyword", "THEN", 2),
        ("name", "PKG.GO", 2),
        ("string", "'end'", 2),
    ]
