"""What an entry point sets off, and in what order."""

import pytest

from assay.forms.evidence import DeleteDependency
from tests.forms.analysis.building import (
    block,
    button,
    chain,
    element,
    gaps,
    item,
    path,
    program,
    rules,
    trigger,
)


def idle(names):
    return [trigger(name, "NULL;") for name in names.split()]


def writes(evidence, *name):
    return [(write.op, write.table) for write in path(evidence, *name).database_writes]


def test_a_commit_goes_in_forms_order(form):
    master = block(
        "ORD",
        item("ID", *idle("WHEN-VALIDATE-ITEM")),
        *idle("POST-INSERT PRE-INSERT PRE-DELETE WHEN-VALIDATE-RECORD"),
        table="orders",
    )
    detail = block("LINE", item("N"), table="line", UpdateAllowed="false", DeleteAllowed="false")
    events = idle("POST-DATABASE-COMMIT POST-FORMS-COMMIT PRE-COMMIT KEY-COMMIT")
    evidence = form(master, detail, button("COMMIT;"), *events)
    assert chain(evidence)[1:] == [
        *("COMMIT", "ORD.ID.WHEN-VALIDATE-ITEM", "ORD.WHEN-VALIDATE-RECORD", "FORM.PRE-COMMIT"),
        *("ORD.PRE-DELETE", "DELETE ORDERS", "ORD.PRE-INSERT", "INSERT ORDERS", "ORD.POST-INSERT"),
        *("UPDATE ORDERS", "INSERT LINE", "FORM.POST-FORMS-COMMIT"),
        *("database COMMIT", "FORM.POST-DATABASE-COMMIT"),
    ]


@pytest.mark.parametrize(
    ("code", "posts", "commits", "rolls_back"),
    [
        ("COMMIT_FORM;", True, True, False),
        ("POST;", True, False, False),
        ("STANDARD.COMMIT;", False, True, False),
        ("FORMS_DDL('commit');", False, True, False),
        ("FORMS_DDL('DROP TABLE t');", False, True, False),
        ("ROLLBACK;", False, False, True),
        ("CLEAR_FORM(DO_COMMIT);", True, True, True),
        ("RETURN; COMMIT_FORM;", False, False, False),
    ],
)
def test_each_way_to_end_a_transaction(form, code, posts, commits, rolls_back):
    evidence = form(button(code), block("ORD", item("ID"), table="orders"))
    ends = path(evidence).transaction
    assert (ends.posts, ends.commits, ends.rolls_back) == (posts, commits, rolls_back)
    assert bool(writes(evidence)) is posts


def test_a_block_with_no_trigger_has_a_path_for_each_thing_that_it_allows(form):
    evidence = form(block("ORD", item("ID"), table="v", DMLDataName="t", DeleteAllowed="false"))
    assert [(p.operation, p.entry_point.unit) for p in evidence.paths] == [
        (operation, "") for operation in ("query", "insert", "update", "commit")
    ]
    assert [read.table for read in evidence.paths[0].database_reads] == ["V"]
    assert writes(evidence, "FORM.COMMIT_FORM") == [("insert", "T"), ("update", "T")]


@pytest.mark.parametrize(
    ("code", "tables"), [("INSERT INTO log VALUES (1);", ["LOG"]), ("INSERT_RECORD;", ["ORDERS"])]
)
def test_an_on_trigger_replaces_the_dml_unless_it_asks_for_it(form, code, tables):
    evidence = form(block("ORD", item("ID"), trigger("ON-INSERT", code), table="orders"))
    assert writes(evidence, "ORD.INSERT_RECORD") == [("insert", table) for table in tables]


def test_a_key_trigger_that_does_not_do_its_work_is_a_precondition(form):
    evidence = form(block("ORD", item("ID"), *idle("KEY-DELREC"), table="orders"))
    (given,) = path(evidence, "ORD.DELETE_RECORD").preconditions
    assert given.locator.unit == "ORD.KEY-DELREC"
    assert writes(evidence, "ORD.KEY-DELREC") == []


def test_an_items_lov_is_a_path_that_a_key_trigger_may_pass_on(form):
    lov = element("LOV", "L", RecordGroupName="G")
    group = element("RecordGroup", "G", RecordGroupQuery="SELECT a FROM codes")
    key = trigger("KEY-LISTVAL", "LIST_VALUES;")
    offering = path(form(block("B", item("I", LovName="L")), lov, group, key), "B.I.LIST_VALUES")
    assert ([read.table for read in offering.database_reads], offering.preconditions) == (
        ["CODES"],
        [],
    )


@pytest.mark.parametrize(
    ("of_item", "of_block", "order"),
    [
        ("Override", "Before", ["B.I"]),
        ("Before", "Override", ["B.I", "B"]),
        ("Before", "After", ["B.I", "FORM", "B"]),
        ("After", "Before", ["B", "FORM", "B.I"]),
    ],
)
def test_the_hierarchy_decides_which_triggers_fire(form, of_item, of_block, order):
    name = "WHEN-VALIDATE-ITEM"
    lowest = item("I", trigger(name, "NULL;", ExecuteHierarchy=of_item))
    evidence = form(
        block("B", lowest, trigger(name, "NULL;", ExecuteHierarchy=of_block)), *idle(name)
    )
    assert chain(evidence, f"B.I.{name}") == [f"{scope}.{name}" for scope in order]


def test_a_query_follows_the_cursor_and_then_the_details(form):
    relation = element("Relation", "R", DetailBlock="LINE", JoinCondition="id")
    blocks = [
        block(
            "ORD", item("ID"), relation, *idle("POST-QUERY PRE-QUERY KEY-EXEQRY"), table="orders"
        ),
        block("LINE", item("ID"), table="line"),
        block("OTHER", item("ID"), table="other"),
    ]
    evidence = form(*blocks, button("GO_BLOCK('ord'); EXECUTE_QUERY;"))
    assert chain(evidence)[3:] == [
        "ORD.PRE-QUERY",
        "SELECT ORDERS",
        "ORD.POST-QUERY",
        "SELECT LINE",
    ]
    assert evidence.module.relations[0].joins == [("ORD.ID", "LINE.ID")]


@pytest.mark.parametrize(
    ("code", "tables"),
    [
        ("IF :go = 1 THEN GO_BLOCK('a'); ELSE GO_BLOCK('b'); EXECUTE_QUERY; END IF;", ["B"]),
        ("GO_BLOCK('a'); IF :go = 1 THEN GO_ITEM('b.id'); END IF; EXECUTE_QUERY;", ["A", "B"]),
        ("show('b'); show('c');", ["B", "C"]),
        ("GO_BLOCK('a'); NEXT_BLOCK; EXECUTE_QUERY;", ["B"]),
        ("GO_BLOCK(:GLOBAL.where); EXECUTE_QUERY;", []),
    ],
)
def test_the_current_block_is_tracked_through_branches_and_calls(form, code, tables):
    show = program("SHOW", "PROCEDURE show (b CHAR) IS BEGIN GO_BLOCK(b); EXECUTE_QUERY; END;")
    evidence = form(*(block(name, item("ID"), table=name) for name in "ABC"), button(code), show)
    assert [read.table for read in path(evidence).database_reads] == tables
    assert bool(gaps(evidence, "runtime_only")) is (not tables)


def test_do_key_fires_the_key_trigger_where_there_is_one_and_else_the_built_in(form):
    blocks = [
        block("A", item("ID"), trigger("KEY-DELREC", "UPDATE a SET gone = 1;"), table="a"),
        block("B", item("ID"), table="b"),
    ]
    evidence = form(*blocks, button("DO_KEY('delete_record');", MouseNavigate="false"))
    assert writes(evidence) == [("update", "A"), ("delete", "B")]


def test_a_user_named_trigger_runs_only_if_it_is_executed(form):
    named = [trigger("TIDY", "DELETE draft;"), trigger("LOST", "DELETE other;")]
    evidence = form(button("EXECUTE_TRIGGER('tidy');"), *named)
    assert writes(evidence) == [("delete", "DRAFT")]
    assert [path(evidence, f"FORM.{name}").reachable for name in ("TIDY", "LOST")] == [True, False]


def test_start_up_triggers_go_in_order(form):
    first = block("B", item("I", *idle("WHEN-NEW-ITEM-INSTANCE")), *idle("PRE-BLOCK"))
    evidence = form(first, *idle("WHEN-NEW-FORM-INSTANCE PRE-FORM"))
    assert chain(evidence, "FORM.START-UP") == [
        *("FORM.PRE-FORM", "B.PRE-BLOCK"),
        *("FORM.WHEN-NEW-FORM-INSTANCE", "B.I.WHEN-NEW-ITEM-INSTANCE"),
    ]


def test_recursion_and_a_very_long_chain_of_calls_end(form):
    count = 1200
    units = [
        program(f"P{n}", f"PROCEDURE p{n} IS BEGIN p{(n + 1) % count}; p{n}; END;")
        for n in range(count)
    ]
    assert chain(form(button("p0;"), *units))[1:] == [f"P{n}" for n in range(count)]


SCRIPT = """
CREATE TABLE orders (id NUMBER PRIMARY KEY, total NUMBER CHECK (total > 0), note CHAR(9));
CREATE TABLE line (id NUMBER REFERENCES orders ON DELETE CASCADE);
CREATE TABLE memo (id NUMBER REFERENCES orders ON DELETE SET NULL);
CREATE TABLE bill (id NUMBER, CONSTRAINT bill_fk FOREIGN KEY (id) REFERENCES orders);
CREATE VIEW orders_v AS SELECT id, total AS amount FROM orders;
CREATE SYNONYM sales FOR orders_v;
CREATE TRIGGER line_ad AFTER DELETE ON line BEGIN INSERT INTO history VALUES (1); END;
/
CREATE TRIGGER orders_b BEFORE INSERT OR UPDATE OF total ON orders FOR EACH ROW BEGIN
  IF INSERTING THEN INSERT INTO made VALUES (1);
  ELSIF :new.total < :old.total THEN RAISE_APPLICATION_ERROR(-20001, 'Totals only grow'); END IF;
END;
/
"""


def test_a_delete_sets_off_cascades_and_their_triggers(form):
    check = trigger("PRE-DELETE", "SELECT 1 INTO :ord.id FROM bill;")
    evidence = form(block("ORD", item("ID"), check, table="orders"), files={"db.sql": SCRIPT})
    assert writes(evidence, "ORD.DELETE_RECORD") == [
        *[("delete", "ORDERS"), ("delete", "LINE"), ("insert", "HISTORY"), ("update", "MEMO")]
    ]
    assert "BILL_FK" in path(evidence, "ORD.DELETE_RECORD").dependency_checks[0].text
    keys = evidence.facts(DeleteDependency)
    assert [(key.child_table, key.on_delete, bool(key.checked_by)) for key in keys] == [
        *[("BILL", "NO ACTION", True), ("LINE", "CASCADE", False), ("MEMO", "SET NULL", False)]
    ]


def test_an_update_through_a_synonym_and_a_view_fires_the_tables_trigger(form):
    evidence = form(button("UPDATE sales SET amount = 1;"), files={"db.sql": SCRIPT})
    assert writes(evidence) == [("update", "SALES"), ("update", "ORDERS")]
    assert rules(evidence) == [
        ("rejection", "NOT INSERTING AND :new.total < :old.total", "Totals only grow")
    ]
    assert rules(evidence, ["ddl"]) == [("constraint", "NOT (total > 0)", "")]
    assert evidence.module.tables[-1].base_tables == ["ORDERS"]


def test_a_trigger_on_other_columns_does_not_fire(form):
    evidence = form(button("UPDATE orders SET note = 'x';"), files={"db.sql": SCRIPT})
    assert (path(evidence).database_effects, rules(evidence)) == ([], [])


def test_a_compound_trigger_runs_its_timing_points_and_a_when_clause_is_a_condition(form):
    script = """CREATE TABLE t (n NUMBER);
        CREATE TRIGGER both FOR INSERT ON t COMPOUND TRIGGER
          AFTER STATEMENT IS BEGIN DELETE draft; END AFTER STATEMENT;
        END;\n/
        CREATE TRIGGER big BEFORE INSERT ON t FOR EACH ROW WHEN (new.n > 9)
        BEGIN RAISE_APPLICATION_ERROR(-20001, 'Too big'); END;\n/"""
    evidence = form(button("INSERT INTO t VALUES (1);"), files={"db.sql": script})
    assert writes(evidence) == [("insert", "T"), ("delete", "DRAFT")]
    assert rules(evidence) == [("rejection", "new.n > 9", "Too big")]


def test_a_block_on_procedures_calls_them(form):
    stored = "CREATE PROCEDURE put IS BEGIN INSERT INTO orders VALUES (1); END;\n/"
    properties = {"QueryDataSourceType": "Procedure", "DMLDataType": "Procedure"}
    based = block("ORD", item("ID"), table="api.get", InsertProcedureName="put", **properties)
    evidence = form(based, files={"db.sql": stored})
    assert writes(evidence, "ORD.INSERT_RECORD") == [("insert", "ORDERS")]
    assert path(evidence, "ORD.EXECUTE_QUERY").unresolved_calls == ["API.GET"]


def test_a_timer_and_a_popup_menu_are_followed(form):
    popup = element(
        "Menu",
        "EDIT",
        element("MenuItem", "WAIT", MenuItemCode=":GLOBAL.t := CREATE_TIMER('t', 1);"),
    )
    evidence = form(popup, trigger("WHEN-TIMER-EXPIRED", "DELETE draft;"))
    assert writes(evidence, "POPUP:EDIT.WAIT") == [("delete", "DRAFT")]


def test_a_trigger_of_a_property_class_fires_for_its_objects_alone(form):
    checked = element("PropertyClass", "PC", trigger("WHEN-VALIDATE-ITEM", "DELETE draft;"))
    evidence = form(block("B", item("I", ParentName="PC", ParentType=29)), checked)
    assert [unit.scope for unit in evidence.module.triggers] == ["B.I", "PC"]
    assert [each.entry_point.scope for each in evidence.paths] == ["B.I"]


def test_a_path_whose_code_is_missing_is_not_called_empty(form):
    inherited = element("Trigger", "PRE-FORM", ParentName="PRE-FORM", ParentFilename="base.fmb")
    evidence = form(inherited)
    assert (evidence.paths[0].confidence, evidence.module.triggers[0].status) == ("low", "missing")
    assert [gap.wanted_sources for gap in evidence.gaps] == [["base_fmb.xml"]] * 2
