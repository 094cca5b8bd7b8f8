"""Uses that stand in no statement's list of tables, or that no source makes certain."""

import pytest

from assay.forms import build_estate, find_uses
from tests.forms.estate.estates import (
    attach,
    broken_links,
    forms,
    read_answers,
    trigger,
    unit,
    write,
)

SCHEMA = """
CREATE TABLE emp (id NUMBER, pay NUMBER, grade NUMBER, hired DATE, boss NUMBER, tips NUMBER);
CREATE TABLE site (id NUMBER, city CHAR(9), zone CHAR(1) CONSTRAINT zone_ok CHECK (zone > 'A'));
CREATE TABLE rate (band NUMBER, share_of NUMBER);
CREATE TABLE shift (day DATE, hours NUMBER);
CREATE INDEX by_zone ON site (UPPER(zone));
CREATE VIEW zones AS SELECT zone FROM site;
CREATE VIEW taxed AS SELECT levy(id) due FROM site;
CREATE VIEW rota AS WITH w AS (SELECT day FROM shift WHERE hours > 0)
  SELECT day, c.x FROM w, crew c;
CREATE SEQUENCE ids;
CREATE SYNONYM next_id FOR ids;
CREATE FUNCTION levy(n NUMBER) RETURN NUMBER IS BEGIN RETURN n; END;
/
"""
OBJECTS = """
<Block Name="E" QueryDataSourceName="emp" WhereClause="grade > 1" OrderByClause="hired DESC">
 <Item Name="ID"/><Item Name="YEARLY" ColumnName="pay * 12" QueryOnly="true"/>
 <Item Name="SHOWN" DatabaseItem="false"/><Item Name="TREE" DatabaseItem="false"/>
 <Item Name="PICKED" DatabaseItem="false"/><Item Name="BOUND" DatabaseItem="false"/>
</Block>
<Block Name="P" QueryDataSourceType="Procedure" QueryDataSourceName="api.fetch_all"/>
<Block Name="OFF" DatabaseBlock="false" WhereClause="retired = 1"/>
<Alert Name="SURE" AlertMessage="Really leave?"/>
<RecordGroup Name="G" RecordGroupQuery="SELECT 1 one FROM dual"/>
<LOV Name="L" RecordGroupName="G"><LOVColumnMapping Name="ONE" ReturnItem="E.PICKED"/></LOV>
"""
CODE = """SET_BLOCK_PROPERTY('e', DEFAULT_WHERE, 'boss = ' || :e.id);
tools.hide('shown');
node := FIND_ITEM('e.tree');
:GLOBAL.q := 'AND parked = :e.bound';
SELECT tips,
  next_id.NEXTVAL INTO a, b
  FROM emp;
d := TO_DATE(:e.typed, 'YYYY');
d := TRIM(LEADING '0' FROM :e.typed);
d := JSON_OBJECT('k' : :e.typed);
rows_of(:e.typed).total := 1;
ADD_PARAMETER(pl, 'p_day', TEXT_PARAMETER, d);"""
TYPES = """DECLARE
  n rate.band%TYPE;
  r rate%ROWTYPE;
  CURSOR c IS SELECT 1 one FROM dual;
  k c%ROWTYPE; m k.one%TYPE; v kept.total%TYPE; u absent.size_of%TYPE;
BEGIN
  r.share_of := 1;
END;"""


@pytest.fixture(scope="module")
def estate(tmp_path_factory):
    files = forms(
        BLOCKS=OBJECTS + trigger(CODE),
        TYPES=trigger(TYPES) + unit("KEPT", "PACKAGE kept IS total NUMBER; END;", "Package Spec"),
        VIEWS=trigger("SELECT due INTO x FROM taxed;\nDELETE FROM rota;"),
        DOUBTS=trigger("DECLARE hue DATE; BEGIN SELECT hue INTO hue FROM car@far; END;")
        + trigger("x := := lost(1);", "PRE-FORM"),
        SHARED=attach("lib") + trigger("hide;"),
    )
    files["lib.pld"] = """PROCEDURE hide IS b CHAR(9) := 'bar.save'; t own.dept.floor%TYPE;
    BEGIN own.tidy; SET_BLOCK_PROPERTY(b, ORDER_BY, 'surname'); END;"""
    top = write(tmp_path_factory.mktemp("missed"), {**files, "schema.sql": SCHEMA})
    build_estate([top], top / "out")
    return top / "out"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("emp.grade", ["BLOCKS filter 1"]),
        ("emp.hired", ["BLOCKS sort 1"]),
        ("emp.boss", ["BLOCKS filter 1"]),
        ("emp.pay", ["BLOCKS select 0"]),
        ("hr.emp.tips", ["BLOCKS select 5"]),
        ("ids", ["BLOCKS draw 5"]),
        ("fetch_all", ["BLOCKS call 0"]),
        ("e.shown", ["BLOCKS name 2"]),
        ("e.tree", ["BLOCKS name 3"]),
        ("e.bound", ["BLOCKS read 4", "BLOCKS may use 4"]),
        ("e.typed", [f"BLOCKS read {line}" for line in (8, 9, 10, 11)]),
        ("parameter.p_day", ["BLOCKS set 12"]),
        ("e.picked", ["BLOCKS set 0"]),
        ("bar.save", ["SHARED name 1"]),
        ("dept.floor", ["SHARED type 1"]),
        ("emp.surname", ["SHARED may use 2"]),
        ("rate.band", ["TYPES type 2", "TYPES type 3"]),
        ("rate.share_of", ["TYPES type 3", "TYPES type 7"]),
        ("hr.rate", ["TYPES type 2", "TYPES type 3"]),
        ("absent.size_of", ["TYPES type 5"]),
        ("levy", ["VIEWS call 1"]),
        ("shift.hours", ["VIEWS filter 2"]),
        ("crew", ["VIEWS may delete 2"]),
        ("car.hue", ["DOUBTS may read 1"]),
        ("lost", ["DOUBTS may use 1"]),
        ("emp.parked", ["BLOCKS may use 4"]),
        ("emp.retired", ["BLOCKS may use 0"]),
        ("emp.rate", []),
    ],
)
def test_the_use_is_listed_at_its_own_line(estate, name, expected):
    uses = find_uses(name, [estate]).uses
    assert [f"{use.module} {use.action} {use.line}" for use in uses] == expected


def test_a_type_is_no_operation_and_a_cursor_or_package_is_no_table(estate):
    tables = {each["name"]: each["operations"] for each in read_answers(estate)["tables"]}
    assert tables["RATE"] == tables["ABSENT"] == {}
    assert not tables.keys() & {"C", "K", "KEPT"}


def test_a_function_that_a_view_calls_is_reached(estate):
    assert "LEVY" not in [each["name"] for each in read_answers(estate)["unreached"]]


def test_the_database_objects_that_depend_on_a_column_are_listed(assay, estate):
    assert assay("forms", "uses", "site.zone", estate).stdout.splitlines()[:4] == [
        "In the database, these depend on it:",
        "  index: BY_ZONE (schema.sql:6), on SITE.ZONE",
        "  view: ZONES (schema.sql:7), on SITE.ZONE",
        "  check: ZONE_OK (schema.sql:3), on SITE.ZONE",
    ]


def test_an_alert_is_found_by_its_text_though_no_code_is_seen_to_show_it(estate):
    assert [each.unit for each in find_uses("really leave", [estate]).definitions] == ["SURE"]


def test_each_such_use_has_a_place_in_the_site(estate):
    assert broken_links(estate) == []
