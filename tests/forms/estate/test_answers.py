"""The answers across modules, and the sheets."""

from tests.forms.estate.estates import answers_of, attach, forms, read_rows, trigger, unit
from tests.forms.sources.exports import form

SUM = """PROCEDURE {0} IS n NUMBER; BEGIN
  SELECT SUM(amount) INTO n FROM payment WHERE paid_on > SYSDATE - 30 AND method = '{1}';
  IF n > 1000 THEN UPDATE client SET on_hold = 'N', checked = SYSDATE WHERE id = 1; END IF;
END {0};"""


def calls(answers):
    return [(c["place"]["module"], c["called"], c["supplied"]) for c in answers["calls"]]


def test_calls_go_through_wrappers_and_name_what_is_missing(tmp_path):
    files = forms(A=attach("nav") + trigger("go('b'); OPEN_FORM('/app/Lost.fmx');"), B="")
    files["nav.pld"] = "PROCEDURE go(f VARCHAR2) IS BEGIN CALL_FORM(f); END;"
    found = calls(answers_of(tmp_path, files))
    assert sorted(found) == [("A", "B", True), ("A", "LOST", False), ("NAV", "{F}", False)]


def test_the_nearest_form_is_called_and_a_tie_is_said(tmp_path):
    files = {f"{app}/b_fmb.xml": form("", "B", f'Title="{app}"') for app in ("east", "west")}
    files["west/a_fmb.xml"] = form(trigger("CALL_FORM('b');"), "A")
    files["top_fmb.xml"] = form(trigger("CALL_FORM('b');"), "TOP")
    answers = answers_of(tmp_path, files)
    assert calls(answers) == [("A", "B (west)", True), ("TOP", "B (east)", True)]
    assert [call["doubt"] for call in answers["calls"]] == [
        "",
        "it may as well mean west/b_fmb.xml",
    ]


def test_a_shared_menu_makes_its_calls_once(tmp_path):
    entry = '<Menu Name="M"><MenuItem Name="GO" MenuItemCode="NEW_FORM(\'b\');"/></Menu>'
    files = {f"{name}_fmb.xml": form("", name, 'MenuModule="main"') for name in "ABC"}
    files["main_mmb.xml"] = form(entry, "MAIN", element="MenuModule")
    answers = answers_of(tmp_path, files)
    assert calls(answers) == [("MAIN", "B", True)]
    assert answers["shared"][0]["attached_by"] == ["A", "B", "C"]


def test_the_matrix_holds_blocks_shared_code_triggers_and_cascades(example_estate):
    matrix = {row.pop("table"): row for row in read_rows(example_estate / "crud.csv")}
    assert matrix["RENTAL_LINE"] == {"CLIENTS": "R", "RENTALS": "CRUD"}
    assert matrix["RENTAL_EVENT"] == {"CLIENTS": "", "RENTALS": "CD"}
    assert matrix["EQUIPMENT"] == matrix["STOCK"] == {"CLIENTS": "", "RENTALS": "RU"}
    assert matrix["RENTAL"]["CLIENTS"] == "R"


def test_a_table_written_with_and_without_its_schema_links_to_its_other_page(tmp_path):
    answers_of(tmp_path, forms(A=trigger("DELETE FROM t; DELETE FROM hr.t;")))
    assert "tables/hr.t.html" in (tmp_path / "out/tables/t.html").read_text(encoding="utf-8")


def test_fields_and_rules_come_with_their_locators(example_estate):
    fields = {(row["block"], row["item"]): row for row in read_rows(example_estate / "fields.csv")}
    expected = {"module": "RENTALS", "label": "Client", "column": "CLIENT_ID", "lov": "LOV_CLIENTS"}
    assert expected.items() <= fields["RENTAL", "CLIENT_ID"].items()
    rules = {row["message_text"]: row for row in read_rows(example_estate / "rules.csv")}
    rule = rules["Cash is accepted only up to 1,000"]
    assert rule["locator"] == "PAYMENT.AMOUNT.WHEN-VALIDATE-ITEM:3"
    assert rule["condition"] == ":PAYMENT.METHOD = 'CASH' AND :PAYMENT.AMOUNT > 1000"


def test_library_use_and_what_no_entry_point_reaches(tmp_path):
    own = unit("SPARE", "PROCEDURE spare IS BEGIN unused; END;") + trigger("NULL;", "MY-EVENT")
    files = forms(A=attach("lib") + trigger("used;"), B=attach("lib") + attach("gone") + own)
    files["lib.pld"] = "PROCEDURE used IS BEGIN NULL; END;\nPROCEDURE unused IS BEGIN NULL; END;"
    files["lone.pld"] = "PROCEDURE alone IS BEGIN NULL; END;"
    answers = answers_of(tmp_path, files)
    assert [(e["name"], e["availability"], e["attached_by"]) for e in answers["shared"]] == [
        ("LIB", "supplied", ["A", "B"]),
        ("GONE", "missing", ["B"]),
        ("LONE", "supplied", []),
    ]
    unreached = [(each["place"]["module"], each["name"]) for each in answers["unreached"]]
    assert unreached == [("B", "MY-EVENT"), ("B", "SPARE"), ("LIB", "UNUSED"), ("LONE", "ALONE")]
    assert answers["modules"][1]["unseen_callers"] == ["GONE"]
    page = (tmp_path / "out/answers/unreached.html").read_text(encoding="utf-8")
    assert "no supplied entry point reaches" in page and "dead" not in page


def test_what_a_menu_or_a_database_trigger_calls_is_reached_without_any_form(tmp_path):
    menu = '<Menu Name="M"><MenuItem Name="GO" MenuItemCode="leave;"/></Menu>'
    menu += unit("LEAVE", "PROCEDURE leave IS BEGIN EXIT_FORM; END;")
    bodies = {"first_step": "second_step", "second_step": "NULL", "spare": "NULL"}
    script = "".join(f"CREATE PROCEDURE {n} IS BEGIN {b}; END;\n/\n" for n, b in bodies.items())
    files = {**forms(A=""), "main_mmb.xml": form(menu, "MAIN", element="MenuModule")}
    files["s.sql"] = script + "CREATE TRIGGER g BEFORE DELETE ON t BEGIN first_step; END;"
    assert [each["name"] for each in answers_of(tmp_path, files)["unreached"]] == ["SPARE"]


def test_a_global_is_followed_through_a_library(tmp_path):
    files = forms(A=attach("lib") + trigger("keep;"), B=trigger("MESSAGE(:GLOBAL.who);"))
    files["lib.pld"] = "PROCEDURE keep IS BEGIN COPY(USER, 'global.who'); END;"
    (found,) = answers_of(tmp_path, files)["globals"]
    places = [(at["module"], at["locator"]["unit"]) for at in (*found["set_at"], *found["read_at"])]
    assert places == [("A", "LIB:KEEP"), ("B", "FORM.WHEN-NEW-FORM-INSTANCE")]


def test_copies_match_whatever_their_name_case_comments_or_package(tmp_path):
    renamed = SUM.format("total", "CASH").replace("SELECT", "-- Mine\nselect")
    package = f"PACKAGE BODY p IS\n{SUM.format('add_up', 'CASH')}\nEND;"
    files = forms(
        A=unit("ADD_UP", SUM.format("add_up", "CASH")),
        B=unit("TOTAL", renamed) + unit("P", package, "Package Body"),
        C=unit("ADD_UP", SUM.format("add_up", "cash")),
    )
    (group,) = answers_of(tmp_path, files)["copies"]
    assert [each["name"] for each in group["copies"]] == ["ADD_UP", "TOTAL", "P.ADD_UP"]
    assert [each["place"]["module"] for each in group["near_copies"]] == ["C"]


def test_an_edited_copy_is_near_and_other_code_of_its_name_is_not(tmp_path):
    text = SUM.format("add_up", "CASH")
    other = "PROCEDURE add_up IS BEGIN" + " :b.total := :b.total + NVL(:b.amount, 0);" * 4 + " END;"
    files = forms(
        A=unit("ADD_UP", text),
        B=unit("ADD_UP", text.replace("END IF;", "COMMIT; END IF;").replace("30", "60")),
        C=unit("ADD_UP", other),
    )
    (group,) = answers_of(tmp_path, files)["copies"]
    assert [each["place"]["module"] for each in group["copies"] + group["near_copies"]] == [
        "A",
        "B",
    ]


def test_missing_sources_are_ranked_by_the_gaps_that_they_could_close(tmp_path):
    files = forms(A=attach("rare"), B=attach("common"), C=attach("common"), D=attach("common"))
    missing = answers_of(tmp_path, files)["missing"]
    assert [(each["name"], each["gaps"]) for each in missing] == [
        ("common.pld", 3),
        ("rare.pld", 1),
    ]
    assert [at["module"] for at in missing[0]["wanted_at"]] == ["B", "C", "D"]


def test_size_counts_the_forms_own_code(tmp_path):
    files = forms(A=attach("lib") + trigger("IF a THEN\n add_up;\nELSIF b THEN\n NULL;\nEND IF;"))
    files["lib.pld"] = SUM.format("add_up", "CASH")
    size = answers_of(tmp_path, files)["modules"][0]["size"]
    assert (size["units"], size["lines"], size["complexity"], size["tables"]) == (1, 5, 3, 2)
