import pytest

from tests.html.reports import analysed, by_text, table


def periods(source):
    structure = analysed(source)
    return by_text(structure, structure.periods)


@pytest.mark.parametrize(
    ("source", "period"),
    [
        ("<p>Generated on 3 April 2025<h1>Sales, March 2025</h1>", "March 2025"),
        ("<p>Printed 2025-04-03<p>Log from 2025-03-01 to 2025-03-08", "2025-03-01 to 2025-03-08"),
        ("<p>2407 W. 24 Street<p>November 22, 2024", "November 22, 2024"),
        (f"<pre>{'Annual report ' * 20}for the year ended June 30, 2001", "June 30, 2001"),
        ('<h1>Q1 2025</h1><b data-period="2025-Q1">12</b>', "2025-Q1"),
        ("<p>Journal of Sales (2016)<p>12", None),
        ("<p>Sales<p>12", None),
    ],
)
def test_the_reports_own_period(source, period):
    assert analysed(source).period == period


def test_the_closest_period_governs_a_value_and_chrome_has_none():
    found = periods(
        "<h1>Review, Q1 2025</h1><p>11<h2>Plan for Q2 2025</h2><p>22<h2>Detail</h2><p>33"
        + table("Line|Q4 2024", "Sales|44", "Costs|5")
        + table("Month|Sales", "March 2025|55", "April 2025|6")
    )
    governing = [found[text] for text in ("11", "22", "33", "44", "55", "Sales")]
    assert governing == ["Q1 2025", "Q2 2025", "Q1 2025", "Q4 2024", "March 2025", None]


def test_stacked_headers_make_one_period():
    source = "<table><tr><th><th colspan=2>Six Months Ended<tr><th><th>June 30,<th>June 29,"
    found = periods(f"{source}<tr><th><th>2025<th>2024<tr><td>Sales<td>11<td>22")
    assert found["22"] == "Six Months Ended June 29 2024"


def test_an_annotated_period_is_spelled_one_way():
    label = '<h1 data-period="2025-Q1">Q1 2025</h1>'
    assert periods(label + table("Line|Q1 2025", "Sales|44", "Costs|5"))["44"] == "2025-Q1"


def test_an_xbrl_fact_takes_its_contexts_period():
    span = "<xbrli:startDate>2024-01-01</xbrli:startDate><xbrli:endDate>2024-03-31</xbrli:endDate>"
    fact = '<ix:nonFraction contextRef="c">77</ix:nonFraction>'
    source = f'<h1>Q1 2025</h1><xbrli:context id="c">{span}</xbrli:context>{fact}'
    assert periods(source)["77"] == "2024-01-01/2024-03-31"
