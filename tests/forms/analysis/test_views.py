"""Paths go into the functions that a view calls."""

from tests.forms.analysis.building import block, button, chain, gaps, item, path, unit

SCHEMA = """
create table part (id number, price number);
create table rate (factor number);
create function taxed (p number) return number is n number;
begin select factor into n from rate; return p * n; end;
/
create view priced as select id, taxed(price) price, nvl(id, 0) n from part;
create view offer as select id, price, tools.label(id) label from priced;
create view plain as select id from part;
create materialized view stored as select taxed(price) price from part;
create synonym offers for offer;
"""
FILES = {"schema.sql": SCHEMA}


def test_a_block_on_a_view_runs_its_functions_and_those_beneath(form):
    evidence = form(block("B", item("ID"), table="OFFERS"), files=FILES)
    steps = ["SELECT OFFERS", "OFFER", "PRICED", "DB:TAXED", "TOOLS.LABEL"]
    assert chain(evidence, "B.EXECUTE_QUERY") == steps
    assert "RATE" in [read.table for read in path(evidence, "B.EXECUTE_QUERY").database_reads]
    assert gaps(evidence, "unresolved_call") == ["TOOLS.LABEL"]


def test_a_query_runs_them_too_but_they_are_not_its_own_calls(form):
    evidence = form(button("select price into :global.p from priced;"), files=FILES)
    assert chain(evidence)[1:] == ["PRICED", "DB:TAXED"]
    assert unit(evidence).calls == []


def test_a_view_that_runs_nothing_is_no_step(form):
    evidence = form(button("select price into :global.p from stored, plain;"), files=FILES)
    assert chain(evidence)[1:] == []


def test_views_that_name_each_other_end(form):
    circle = "create view a as select f(x) x from b;\ncreate view b as select x from a;"
    evidence = form(button("select x into :global.p from b;"), files={"schema.sql": circle})
    assert chain(evidence)[1:] == ["B", "A", "F"]
