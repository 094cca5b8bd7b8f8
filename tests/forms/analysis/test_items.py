"""Permissions, mappings, places, labels and the title."""

import pytest

from assay.forms.evidence import Conflict
from tests.forms.analysis.building import block, button, element, gaps, item, item_of, trigger

UNSUPPLIED = {"ParentName": "PC", "ParentType": 29, "ParentFilename": "base.olb"}
TABLE = {"db.sql": "CREATE TABLE t (id NUMBER(5), name VARCHAR2(10), born DATE);"}


def update(evidence, key="B.I"):
    permission = item_of(evidence, key).crud["update"]
    return permission.design, permission.inherited, len(permission.runtime), permission.effective


def switch(name, value, target="'b.i'"):
    return f"SET_ITEM_PROPERTY({target}, {name}, PROPERTY_{value});"


@pytest.mark.parametrize(
    ("properties", "code", "expected"),
    [
        ({}, "", ("unset", "unset", 0, "yes")),
        ({"UpdateAllowed": "false"}, "", ("no", "unset", 0, "no")),
        ({"ParentName": "LOCKED", "ParentType": 29}, "", ("unset", "no", 0, "no")),
        (UNSUPPLIED, "", ("unset", "unknown", 0, "unknown")),
        ({"UpdateAllowed": "false"}, switch("UPDATEABLE", "ON"), ("no", "unset", 1, "conditional")),
        ({}, switch("UPDATE_ALLOWED", "TRUE"), ("unset", "unset", 1, "yes")),
        ({}, switch("ENABLED", "FALSE", "FIND_ITEM('i')"), ("unset", "unset", 1, "conditional")),
        ({"Enabled": "false"}, "", ("unset", "unset", 0, "no")),
        ({"QueryOnly": "true"}, "", ("unset", "unset", 0, "no")),
        ({"ItemType": "Display Item"}, "", ("unset", "unset", 0, "no")),
        ({"CanvasName": ""}, "", ("unset", "unset", 0, "not_applicable")),
    ],
)
def test_each_kind_of_permission_stays_apart(form, properties, code, expected):
    locked = element("PropertyClass", "LOCKED", UpdateAllowed="false")
    evidence = form(block("B", item("I", **properties), table="t"), button(code), locked)
    assert update(evidence) == expected


def test_an_item_needs_its_blocks_permission_which_start_up_can_withdraw(form):
    code = "SET_BLOCK_PROPERTY('b', UPDATE_ALLOWED, PROPERTY_FALSE);"
    evidence = form(block("B", item("I"), table="t"), trigger("PRE-FORM", code))
    assert evidence.module.blocks[0].crud["update"].effective == "no"
    assert update(evidence) == ("unset", "unset", 0, "no")


def test_a_computed_target_is_a_gap_and_changes_no_item(form):
    evidence = form(block("B", item("I"), table="t"), button(switch("ENABLED", "FALSE", ":go")))
    assert update(evidence)[3] == "yes"
    assert len(gaps(evidence, "runtime_only")) == 1


@pytest.mark.parametrize(
    ("properties", "listed", "files", "basis", "support"),
    [
        ({}, "", {}, "structural_inference", ["item name"]),
        ({}, "NAME", {}, "fact", ["item name", "DataSourceColumn"]),
        ({}, "", TABLE, "fact", ["item name", "DDL"]),
        ({"ColumnName": "other"}, "", {}, "fact", ["ColumnName"]),
        ({"ColumnName": "other"}, "", TABLE, "conflict", ["ColumnName"]),
        ({"ColumnName": "born"}, "", TABLE, "conflict", ["ColumnName", "DDL"]),
        ({"MaximumLength": 11}, "", TABLE, "conflict", ["item name", "DDL"]),
    ],
)
def test_a_mapping_says_what_supports_it(form, properties, listed, files, basis, support):
    children = [
        item("NAME", **{"MaximumLength": 10, **properties}),
        element("DataSourceColumn", "", DSCName=listed),
    ]
    evidence = form(block("B", *children, table="t"), files=files)
    mapping = item_of(evidence, "B.NAME").mapping
    assert (mapping.basis, mapping.support) == (basis, support)
    assert len(evidence.facts(Conflict)) == len(gaps(evidence, "conflicting_evidence"))
    assert bool(evidence.facts(Conflict)) is (basis == "conflict")


def test_a_choice_or_a_written_column_that_the_ddl_rules_out_is_a_conflict(form):
    choices = (element("ListItemElement", value, Value=value) for value in ("GOOD", "Poor"))
    based = block("B", item("RATING", *choices, ItemType="List Item"), table="t")
    script = "CREATE TABLE t (rating VARCHAR2(9) CHECK (rating IN ('GOOD', 'POOR')));"
    evidence = form(based, button("UPDATE t SET gone = 1;"), files={"db.sql": script})
    assert [conflict.claims[0].text for conflict in evidence.facts(Conflict)] == [
        "B.RATING offers 'Poor'.",
        "Code writes T.GONE.",
    ]


def test_what_maps_to_nothing_says_why_and_code_may_map_it(form):
    lookup = trigger("POST-QUERY", "SELECT name INTO :b.shown FROM t, u;")
    items = [item("SHOWN", DatabaseItem="false"), item("GO", ItemType="Push Button")]
    evidence = form(
        block("B", *items, item("ODD", **UNSUPPLIED), lookup, table="t"),
        block("NO_SOURCE", item("ID")),
        files=TABLE,
    )
    assert all(each.unmapped_reason and not each.mapping for each in evidence.module.items)
    (mapping,) = item_of(evidence, "B.SHOWN").code_mappings
    assert (mapping.table, mapping.column, mapping.data_type) == ("T", "NAME", "VARCHAR2(10)")
    assert gaps(evidence, "ambiguous_mapping") == ["Columns of the block B"]


def test_items_fall_into_regions_in_screen_order(form):
    tabs = element("Canvas", "TABS", element("TabPage", "MORE", Label="More"), CanvasType="Tab")
    items = [
        item("BELOW", XPosition=0, YPosition=40),
        item("RIGHT", XPosition=90, YPosition=10),
        item("LEFT", XPosition=5, YPosition=12),
        item("TABBED", CanvasName="TABS", TabPageName="MORE"),
        element("Item", "HIDDEN", **UNSUPPLIED),
        item("LOST", CanvasName="GONE"),
    ]
    evidence = form(block("B", *items, RecordsDisplayCount=3), tabs)
    assert [(region.key, region.items) for region in evidence.module.regions] == [
        ("grid.main-b", ["B.LEFT", "B.RIGHT", "B.BELOW"]),
        ("tab.more-b", ["B.TABBED"]),
        ("section.b-hidden", ["B.HIDDEN"]),
        ("section.b-unknown", ["B.LOST"]),
    ]
    assert gaps(evidence, "ambiguous_mapping") == ["Placement of items of the block B"]


def test_text_drawn_beside_an_item_labels_it(form):
    def text(words, y, **more):
        size = {"XPosition": 10, "YPosition": y, "Width": 40, "Height": 14}
        return element("Graphics", words, GraphicsType="Text", GraphicsText=words, **size, **more)

    canvas = element("Canvas", "C", text("Name", 20), text("Town", 74, VerticalOrigin="Bottom"))
    places = {"A": (60, 20), "FURTHER": (120, 20), "B": (60, 60), "FAR": (60, 200)}
    items = (
        item(n, CanvasName="C", XPosition=x, YPosition=y, Height=14) for n, (x, y) in places.items()
    )
    evidence = form(block("K", *items), canvas)
    assert [each.label for each in evidence.module.items] == ["Name", "", "Town", ""]


@pytest.mark.parametrize(
    ("declared", "window", "title"),
    [
        ("Maintain Letter Template", "Letters", "Maintain Letter Template"),
        ("MODULE2", "Orders and Items", "Orders and Items"),
        ("ENTRY STANDARD FORM", "", "SHOP"),
        ("", "Block Title (name of the object)", "SHOP"),
    ],
)
def test_a_placeholder_title_gives_way(form, declared, window, title):
    assert form(element("Window", "W", Title=window), Title=declared).module.title == title


def test_an_item_with_no_canvas_is_not_visible_and_one_with_no_type_is_no_conflict(form):
    files = {"schema.sql": "create table t (id number);"}
    evidence = form(block("B", item("ID", CanvasName=""), table="T"), files=files)
    hidden = item_of(evidence, "B.ID")
    assert hidden.visible is False
    assert gaps(evidence, "conflicting_evidence") == []
