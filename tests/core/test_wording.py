from assay.core.wording import counted


def test_only_one_is_singular():
    assert [counted(number, "gap") for number in (0, 1, 1200)] == ["0 gaps", "1 gap", "1,200 gaps"]


def test_a_plural_may_be_irregular():
    assert [counted(number, "query", "queries") for number in (1, 2)] == ["1 query", "2 queries"]
