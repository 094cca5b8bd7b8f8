import pytest

from tests.html.reports import classes, marked, table


@pytest.mark.parametrize(
    ("ours", "theirs", "rebind_class"),
    [
        ("<h2 id=it>North</h2>", "<h2>South</h2>", "surgical"),
        ('<h2 id=it data-role="frozen">North</h2>', "<h2>South</h2>", "surgical"),
        ("<p id=it>It is a calm market.", "<p>It is a wild market.", "regenerate"),
        ('<b id=it title="calm">Sales</b>', '<b title="wild">Sales</b>', "surgical"),
        ('<b id=it class="up">Sales</b>', '<b class="down">Sales</b>', "needs-review"),
        (
            "<style id=it>b { color: red }</style>",
            "<style>b { color: tan }</style>",
            "needs-review",
        ),
        ("<p id=it>Sales<!-- draft -->", "<p>Sales<!-- final -->", "needs-review"),
        ("<p>Sales<p id=it>Recall", "<p>Sales", "surgical"),
        ('<a id=it href="#a">Sales</a>', '<a id=other href="#b">Sales</a>', "frozen"),
        ("<p id=it>Higher is better for all.", "<p>Higher is better for all.", "frozen"),
        ("<p id=it>12", "<p>12", "surgical"),
    ],
)
def test_whatever_differs_is_never_frozen(ours, theirs, rebind_class):
    assert marked(ours, compare=theirs).rebind_class == rebind_class


def test_elements_pair_by_place_and_not_by_id():
    ours, theirs = "<p id=a>North<p id=b>South", "<p id=b>South<p id=a>North"
    assert classes(ours, "North", "South", compare=theirs) == ["surgical", "surgical"]


def test_an_added_section_does_not_shift_the_rest():
    ours = "<h2>Sales</h2><p>By shop<h2>Costs</h2><p>By kind"
    theirs = f"<h2>Recall</h2><p>Kettles{ours}"
    assert classes(ours, "Sales", "By kind", compare=theirs) == ["frozen", "frozen"]


def test_a_label_that_stayed_is_data_if_others_in_its_column_moved():
    ours = table("Customer|Sum", "Oslo|3", "Bern|70", "Lyon|9")
    assert classes(ours, "Oslo", compare=ours.replace("Lyon", "Cork")) == ["surgical"]
    assert classes(ours, "Oslo", compare=ours.replace("70", "71")) == ["frozen"]
