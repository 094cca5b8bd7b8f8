import pytest

from tests.html.reports import classes, marked


@pytest.mark.parametrize(
    ("hint", "element", "role", "rebind_class", "confidence"),
    [
        ("", '<b id=it data-bind="owner">Ana', "kpi-value", "surgical", 0.85),
        ("", '<b id=it data-bind="meta.period">Spring', "period-label", "surgical", 0.85),
        ("", '<p id=it data-role="regenerate">Good', "narrative", "regenerate", 0.9),
        ("", '<p id=it data-role=" Frozen ">FY24', "static-chrome", "needs-review", 0.9),
        ("", '<p id=it data-section-role="mixed">', "static-chrome", "frozen", 0.75),
        ("regenerate", "<h2 id=it>Outlook", "heading", "frozen", 0.75),
        ("regenerate", "<p id=it>Good", "static-chrome", "regenerate", 0.8),
        ("regenerate", '<p data-section-role="mixed"><b id=it>', "static-chrome", "frozen", 0.85),
        ("surgical", "<p id=it>12", "static-chrome", "needs-review", 0.6),
        ("surgical", "<p id=it>Sales", "static-chrome", "frozen", 0.75),
        ("frozen", "<blink id=it>Sales", "unknown", "needs-review", 0.4),
    ],
)
def test_annotations_give_role_and_class(hint, element, role, rebind_class, confidence):
    source = f'<i data-bind="n">1</i><div data-section-role="{hint}">{element}'
    assert marked(source)[:3] == (role, rebind_class, confidence)


@pytest.mark.parametrize("attribute", ['data-role="button"', 'data-bind="text: name"'])
def test_other_tools_attributes_are_no_annotations(attribute):
    assert classes(f"<p {attribute}>Sales<p>12", "Sales", "12") == ["frozen", "surgical"]


def test_a_few_annotations_leave_the_rest_to_inference():
    assert classes('<p data-bind="a">1<p>22<p>33', "1", "22") == ["surgical", "surgical"]


def test_a_figure_left_out_of_a_well_annotated_report_is_a_doubt():
    assert classes('<p data-bind="a">1<p data-bind="b">2<p>33', "33") == ["needs-review"]
