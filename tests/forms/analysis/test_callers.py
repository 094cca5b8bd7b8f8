"""What callers add to rules, and code whose plain reading would mislead."""

import pytest

from assay.forms.evidence import Conflict, Note, Rule
from tests.forms.analysis.building import (
    block,
    button,
    evidence_of,
    item,
    path,
    program,
    trigger,
)

CHECK = program(
    "CHECK_IT",
    """PROCEDURE check_it IS BEGIN
    IF :global.n > 9 THEN message('Too many'); RAISE form_trigger_failure; END IF; END;""",
)


def rule_of(evidence, text="Too many"):
    (found,) = (rule for rule in evidence.facts(Rule) if rule.message_text == text)
    return found


def test_guards_of_callers_are_joined_from_the_entry_point_down(tmp_path):
    middle = program("MID", "PROCEDURE mid IS BEGIN IF b = 1 OR c = 1 THEN check_it; END IF; END;")
    evidence = evidence_of(tmp_path, button("IF a = 1 THEN\n mid; END IF;"), middle, CHECK)
    rule = rule_of(evidence)
    assert rule.condition == ":global.n > 9"
    assert [(each.text, each.locator.line) for each in rule.called_if] == [
        ("a = 1 AND (b = 1 OR c = 1)", 2)
    ]


def test_one_unguarded_call_leaves_no_guard(tmp_path):
    evidence = evidence_of(tmp_path, button("IF a = 1 THEN check_it; END IF; check_it;"), CHECK)
    assert rule_of(evidence).called_if == []


@pytest.mark.parametrize(
    ("text", "kind", "remark"),
    [
        ("BEGIN check_it; EXCEPTION WHEN OTHERS THEN NULL; END;", "notice", True),
        ("BEGIN check_it; EXCEPTION WHEN OTHERS THEN NULL; END; check_it;", "rejection", True),
        ("BEGIN check_it; EXCEPTION WHEN OTHERS THEN RAISE; END;", "rejection", False),
        ("BEGIN check_it; EXCEPTION WHEN OTHERS THEN unseen; END;", "rejection", False),
        ("BEGIN check_it; EXCEPTION WHEN NO_DATA_FOUND THEN NULL; END;", "rejection", False),
    ],
)
def test_a_failure_that_a_caller_swallows(tmp_path, text, kind, remark):
    evidence = evidence_of(tmp_path, button(text), CHECK)
    rule = rule_of(evidence)
    assert (rule.kind, "catches it" in rule.effect) == (kind, remark)
    assert path(evidence).summary.startswith("Can refuse") == (kind == "rejection")


def test_a_function_that_reports_an_error_asks_nothing(tmp_path):
    duplicate = program(
        "IS_TWICE",
        """FUNCTION is_twice(what VARCHAR2) RETURN BOOLEAN IS BEGIN
        IF :global.n > 1 THEN site.disp_text('Duplicate ' || what, 'Error'); RETURN TRUE; END IF;
        RETURN FALSE; END;""",
    )
    text = "IF is_twice('Part Number') THEN RAISE form_trigger_failure; END IF;"
    evidence = evidence_of(tmp_path, button(text), duplicate)
    assert "confirmation" not in {rule.kind for rule in evidence.facts(Rule)}


def test_a_question_tells_of_both_answers(tmp_path):
    text = """set_alert_property('A', ALERT_MESSAGE_TEXT, 'Sure?');
    IF show_alert('A') = ALERT_BUTTON1 THEN commit_form; ELSE clear_form; END IF;"""
    effect = rule_of(evidence_of(tmp_path, button(text)), "Sure?").effect
    assert effect.endswith(": COMMIT_FORM. Otherwise: CLEAR_FORM.")


def test_on_triggers_decide_what_a_block_stores(tmp_path):
    triggers = (
        trigger("ON-INSERT", "NULL;"),
        trigger("ON-UPDATE", "IF :t.a > 0 THEN update_record; END IF;"),
        trigger("ON-LOCK", "NULL;"),
    )
    evidence = evidence_of(tmp_path, block("T", item("A"), *triggers, table="TAB"))
    inserting, updating = path(evidence, "T.INSERT_RECORD"), path(evidence, "T.UPDATE_RECORD")
    assert inserting.summary == "Runs T.ON-INSERT, which does nothing, in place of the insert."
    assert updating.summary == "Updates TAB through ON-UPDATE."
    assert [each.text for each in updating.preconditions] == ["UPDATE_RECORD needs: :t.a > 0"]
    notes = [note.text for note in evidence.facts(Note) if note.topic == "locking"]
    assert notes == ["T.ON-LOCK replaces the locking that Forms would do."]


def test_a_save_key_that_does_not_save(tmp_path):
    evidence = evidence_of(tmp_path, trigger("KEY-COMMIT", "enter; bell;"), button("NULL;"))
    assert path(evidence, "FORM.KEY-COMMIT").summary.endswith("on this path calls COMMIT_FORM.")


def test_a_rollback_in_a_handler_is_told_apart(tmp_path):
    text = "BEGIN x := 1; EXCEPTION WHEN OTHERS THEN forms_ddl('rollback'); END;"
    summary = path(evidence_of(tmp_path, button(text))).summary
    assert summary == "Rolls back the database session on a failure."


def test_moving_to_an_item_with_no_canvas_is_a_conflict(tmp_path):
    hidden = block("T", item("A", CanvasName=""), item("B", CanvasName=""))
    (conflict,) = evidence_of(tmp_path, hidden, button("go_item('t.a');")).facts(Conflict)
    assert conflict.claims[0].text == "Code moves the cursor to T.A."


def test_a_path_that_swallows_a_failure_does_not_refuse(tmp_path):
    swallowing = button("BEGIN check_it; EXCEPTION WHEN OTHERS THEN NULL; END;")
    evidence = evidence_of(tmp_path, swallowing, trigger("PRE-COMMIT", "check_it;"), CHECK)
    assert path(evidence, "FORM.PRE-COMMIT").summary.startswith("Can refuse")
    assert "refuse" not in path(evidence).summary


@pytest.mark.parametrize(
    "text", ["copy(user, :system.trigger_block || '.created_by');", "fnd_standard.set_who;"]
)
def test_code_that_stamps_any_block_fills_audit_columns(tmp_path, text):
    stamped = block("T", item("CREATED_BY"), table="TAB")
    (column,) = evidence_of(tmp_path, trigger("PRE-INSERT", text), stamped).module.audit_columns
    assert [each.basis for each in column.filled_by] == ["behavioral_inference"]


@pytest.mark.parametrize(("transactional", "fires"), [("false", False), ("true", True)])
def test_a_control_block_fires_no_trigger_on_rows(tmp_path, transactional, fires):
    before = trigger("PRE-INSERT", ":t.a := NULL;")
    control = block(
        "T", item("A"), before, DatabaseBlock="false", TransactionalTriggers=transactional
    )
    evidence = evidence_of(tmp_path, control)
    (rule,) = evidence.facts(Rule)
    assert path(evidence, "T.PRE-INSERT").summary.startswith("Empties T.A.")
    assert path(evidence, "T.PRE-INSERT").reachable == bool(rule.applies_during) == fires


def test_a_wrapped_function_is_called_without_parentheses(tmp_path):
    files = {"db.sql": "create or replace function is_open wrapped\na000000\nabcd\n/\n"}
    evidence = evidence_of(tmp_path, button("IF is_open THEN NULL; END IF;"), files=files)
    assert [gap.subject for gap in evidence.gaps] == ["Wrapped database code IS_OPEN"]
