"""Name resolution, and SQL that is written out or built as text."""

import pytest

from assay.forms.evidence import Note
from tests.forms.analysis.building import (
    block,
    button,
    chain,
    element,
    export,
    gaps,
    item,
    library,
    path,
    program,
    trigger,
    unit,
)


def procedure(name, body="NULL;", formals=""):
    return f"PROCEDURE {name}{formals} IS BEGIN {body} END;\n"


def test_a_name_is_sought_locally_then_in_units_libraries_and_the_database(form):
    code = f"DECLARE {procedure('a')} BEGIN a; b; c; d; e; f; dbms_output.put_line('x'); END;"
    evidence = form(
        *(button(code), library("FIRST"), library("SECOND")),
        *(program(name.upper(), procedure(name)) for name in "ab"),
        files={
            "first.pld": "".join(map(procedure, "abc")),
            "second.pld": "".join(map(procedure, "abcd")),
            "db.sql": "".join(f"CREATE {procedure(name)}/\n" for name in "abcde"),
        },
    )
    assert [(call.resolution, *call.targets) for call in unit(evidence).calls] == [
        ("local", "CTL.GO.WHEN-BUTTON-PRESSED.A"),
        ("program_unit", "B"),
        ("library", "FIRST:C"),
        ("library", "SECOND:D"),
        ("database", "DB:E"),
        ("unresolved",),
        ("oracle_supplied",),
    ]
    assert gaps(evidence, "unresolved_call") == ["F"]


def test_a_library_that_a_library_attaches_is_searched_and_a_circle_ends(form):
    files = {
        "outer.pld": f".attach LIBRARY inner END NOCONFIRM\n{procedure('a', 'b;')}",
        "inner.pld": f".attach LIBRARY outer END\n.attach LIBRARY gone END\n{procedure('b')}",
    }
    evidence = form(button("a;"), library("OUTER"), files=files)
    assert chain(evidence)[1:] == ["OUTER:A", "INNER:B"]
    assert gaps(evidence, "source_missing") == ["Library GONE"]


def test_a_library_named_after_the_module_is_searched_and_that_is_said(form):
    evidence = form(button("a;"), files={"shopl.pld": procedure("a")})
    assert chain(evidence)[1:] == ["SHOPL:A"]
    assert [note.basis for note in evidence.facts(Note)] == ["structural_inference"]


def test_an_overload_is_chosen_by_its_arguments_and_members_are_reached_singly(form):
    members = [
        procedure("put", "DELETE one;", "(a NUMBER)"),
        procedure("put", "DELETE two;", "(a NUMBER, b NUMBER)"),
        procedure("idle", "DELETE three;"),
    ]
    package = program("PKG", f"PACKAGE BODY pkg IS {''.join(members)} END;")
    evidence = form(button("pkg.put(1, b => 2);"), package)
    assert [write.table for write in path(evidence).database_writes] == ["TWO"]
    assert [each.reachable for each in unit(evidence, "PKG").routines] == [False, True, False]


def test_what_only_looks_like_a_call_is_none(form):
    code = """DECLARE
          TYPE t IS TABLE OF CHAR(1); rows t; CURSOR c(n NUMBER) IS SELECT 1 FROM stock;
        BEGIN
          OPEN c(1); rows(1) := NVL(rows(2), 'x'); rows.delete; INSERT INTO log(n) VALUES (1);
          :GLOBAL.n := pkg.limit + pkg.cache(3) + today;
        END;"""
    spec = "PACKAGE pkg IS limit NUMBER; cache numbers; END;"
    assert [call.name for call in unit(form(button(code), program("PKG", spec))).calls] == ["TODAY"]


def test_a_stored_routine_is_found_through_a_synonym_and_a_wrapped_one_is_a_gap(form):
    script = (
        f"CREATE PACKAGE BODY fin.billing IS {procedure('run', 'UPDATE bill SET n = 1;')} END;\n/\n"
        "CREATE PUBLIC SYNONYM bills FOR fin.billing;\n"
        "CREATE PROCEDURE secret wrapped\na000000\nabcd\n/\n"
    )
    evidence = form(button("bills.run; secret;"), files={"db.sql": script})
    assert [write.table for write in path(evidence).database_writes] == ["BILL"]
    assert gaps(evidence, "binary_only") == ["Wrapped database code SECRET"]
    assert gaps(evidence, "unresolved_call") == []


def test_the_gaps_of_library_code_count_only_if_the_form_uses_it(form):
    text = procedure("used", "here;") + procedure("unused", "elsewhere; DELETE other;")
    evidence = form(button("used;"), library("LIB"), files={"lib.pld": text})
    assert gaps(evidence, "unresolved_call") == ["HERE"]
    assert evidence.module.tables == []
    assert [write.table for write in unit(evidence, "LIB:UNUSED").writes] == ["OTHER"]


def test_a_cursor_of_a_package_is_read_where_it_is_opened(form):
    spec = program("PKG", "PACKAGE pkg IS CURSOR open_orders IS SELECT id FROM orders; END;")
    evidence = form(button("FOR r IN pkg.open_orders LOOP NULL; END LOOP;"), spec)
    assert [read.table for read in path(evidence).database_reads] == ["ORDERS"]
    assert unit(evidence).reads == []


def test_a_cursor_that_is_never_opened_is_in_the_text_but_on_no_path(form):
    evidence = form(button("DECLARE CURSOR c IS SELECT 1 FROM stock; BEGIN NULL; END;"))
    assert [read.table for read in unit(evidence).reads] == ["STOCK"]
    assert path(evidence).database_reads == []


@pytest.mark.parametrize(
    ("code", "tables", "complete"),
    [
        ("FORMS_DDL('DELETE FROM log');", ["LOG"], True),
        ("FORMS_DDL('TRUNCATE TABLE log');", ["LOG"], True),
        ("g := CREATE_GROUP_FROM_QUERY('g', 'SELECT a FROM t WHERE b = ' || :go);", ["T"], False),
        ("q := 'SELECT a FROM t'; q := q || ', u'; EXEC_SQL.PARSE(g, q);", ["T", "U"], True),
        ("SET_BLOCK_PROPERTY('CTL', DEFAULT_WHERE, 'id IN (SELECT id FROM vip)');", ["VIP"], True),
        ("fill_list('CTL.GO', 'SELECT a, b FROM codes');", ["CODES"], True),
    ],
)  # fmt: skip
def test_dynamic_sql_is_read_as_far_as_its_literals_allow(form, code, tables, complete):
    evidence = form(button(f"DECLARE g NUMBER; q VARCHAR2(99); BEGIN {code} END;"))
    (statement,) = unit(evidence).dynamic_sql
    assert [each.table for each in (*statement.reads, *statement.writes)] == tables
    assert statement.complete is complete
    assert unit(evidence).reads == unit(evidence).writes == []
    assert all(use.dynamic_only for use in evidence.module.tables)


def test_sql_that_is_only_logged_is_not_run(form):
    evidence = form(button("write_log('SELECT a FROM t'); INSERT INTO log VALUES ('DELETE u');"))
    assert [use.table for use in evidence.module.tables] == ["LOG"]


def test_a_wrapper_runs_its_callers_query(form):
    body = "IF POPULATE_GROUP_WITH_QUERY('g', q) = 0 THEN NULL; END IF;"
    wrapper = program("FILL", procedure("fill", body, "(q VARCHAR2)"))
    evidence = form(button("fill('SELECT a FROM codes');"), wrapper)
    (statement,) = unit(evidence).dynamic_sql
    assert (statement.via, statement.basis, statement.reads[0].table) == ("FILL", "fact", "CODES")
    assert gaps(evidence, "runtime_only") == []


def test_a_computed_table_is_a_gap_and_a_dynamic_block_is_followed(form):
    purge = procedure("purge", "EXECUTE IMMEDIATE 'DELETE FROM log_' || TO_CHAR(SYSDATE, 'YY');")
    evidence = form(button("FORMS_DDL('BEGIN purge; END;');"), files={"db.sql": f"CREATE {purge}/"})
    assert gaps(evidence, "runtime_only") == ["SQL that DB:PURGE builds at run time"]
    assert evidence.module.tables == []


def test_globals_parameters_and_indirect_references_are_listed(form):
    code = """:GLOBAL.a := :PARAMETER.p; COPY(NAME_IN('GLOBAL.b'), 'ord.total');
        DEFAULT_VALUE('x', 'global.c'); :total := 1;"""
    evidence = form(button(code), block("ORD", item("TOTAL")), element("ModuleParameter", "P"))
    listed = (*evidence.module.globals, *evidence.module.parameters)
    assert [(v.name, len(v.read_at), len(v.set_at)) for v in listed] == [
        ("GLOBAL.A", 0, 1),
        ("GLOBAL.B", 1, 0),
        ("GLOBAL.C", 0, 1),
        ("PARAMETER.P", 1, 0),
    ]
    assert [r.via for r in unit(evidence).references if r.name == "ORD.TOTAL"] == ["COPY", ""]


def test_names_that_no_object_has_are_listed_with_what_they_may_have_meant(form):
    code = "GO_ITEM('orders.total'); GO_BLOCK('Orders'); SHOW_VIEW('side'); :id := 1;"
    evidence = form(button(code), block("ORD", item("TOTAL"), item("ID")), block("B", item("ID")))
    assert [(b.kind, b.name, b.suggestion) for b in evidence.module.broken_references] == [
        ("block", "ORDERS", "ORD"),
        ("canvas", "SIDE", ""),
        ("item", "ORDERS.TOTAL", "ORD.TOTAL"),
    ]
    assert len(gaps(evidence, "conflicting_evidence")) == 2
    assert gaps(evidence, "ambiguous_mapping") == ["The bare item name ID"]


def test_a_member_of_a_group_with_a_missing_parent_is_not_called_broken(form):
    members = (element("ObjectGroupChild", name) for name in ("TOOLS", "KEY-EXIT"))
    group = element("ObjectGroup", "G", *members, ParentName="G", ParentFilename="base.olb")
    evidence = form(button("GO_ITEM('tools.save');"), group)
    assert evidence.module.broken_references == []
    assert "Triggers of the object group G" in gaps(evidence, "source_missing")


def test_forms_reports_and_the_desktop_are_dependencies(form):
    code = r"""CALL_FORM('C:\app\stock.fmx'); OPEN_FORM(:GLOBAL.path || 'gone'); NEW_FORM(:go);
        HOST('lpr'); :GLOBAL.o := OLE2.CREATE_OBJ('Excel.Application'); TEXT_IO.PUT_LINE('x');
        RUN_PRODUCT(REPORTS, 'sales.rdf', SYNCHRONOUS, RUNTIME, FILESYSTEM, '');"""
    evidence = form(button(code), files={"stock_fmb.xml": export(name="INVENTORY")})
    uses = unit(evidence).external_uses
    assert [use.kind for use in uses] == ["form"] * 3 + ["host", "ole", "file", "report"]
    assert (uses[0].resolved_module, uses[0].resolved_path) == ("INVENTORY", "stock_fmb.xml")
    assert gaps(evidence, "source_missing") == ["Form GONE", "Report SALES"]
    assert len(gaps(evidence, "runtime_only")) == 1


def test_a_function_of_e_business_suite_is_not_taken_for_a_forms_name(form):
    evidence = form(button("FND_FUNCTION.EXECUTE(function_name => 'AR_BILLS');"))
    assert gaps(evidence, "source_missing") == ["The form behind the function AR_BILLS"]


def test_a_menu_item_is_an_entry_point(form):
    entry = element("MenuItem", "SAVE", Label="Save", MenuItemCode="DO_KEY('COMMIT_FORM');")
    menu = f'<Module version="1">{element("MenuModule", "BAR", element("Menu", "FILE", entry))}'
    files = {"bar_mmb.xml": f"{menu}</Module>"}
    evidence = form(trigger("KEY-COMMIT", "DELETE draft;"), files=files, MenuModule="bar.mmx")
    assert [write.table for write in path(evidence, "BAR:FILE.SAVE").database_writes] == ["DRAFT"]
