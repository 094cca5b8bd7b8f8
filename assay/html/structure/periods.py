"""The period that a report covers, and the one that governs each of its elements.

The closest statement wins: a `data-period`, an XBRL context, the headers of a cell's column or its
row's label, a caption, the heading of the section, and last the report's own period. A period is
given in the report's words. Where the report names none, there is none.
"""

from __future__ import annotations

from assay.html.structure.annotations import stated_period
from assay.html.structure.page import HEADINGS, Page
from assay.html.structure.tables import Kind, Table

MAX_LABEL_CHARS = 120
_OPENING_TEXTS = 60  # A report names its period among its first texts.
_XBRL_DATES = ("startdate", "enddate", "instant")
_XBRL_PERIOD_END = ("dei:documentperiodenddate", "enddateforperiodcoveredbyreport")


def period_in(page: Page, text: str, *, dates: bool = True) -> str | None:
    """The period that a label names: a period token or, failing that, its dates or its year."""
    if len(text) > MAX_LABEL_CHARS or not page.is_data_shaped(text):
        return None
    literals = [literal for literal in page.calendar(text) if literal.rule != "time"]
    for literal in literals:
        if literal.is_period:
            return text[literal.start : literal.end]
    if not dates or not literals:
        return None
    first, last = literals[0], literals[min(1, len(literals) - 1)]
    is_range = last.start - first.end <= len(" through ")
    return text[first.start : (last if is_range else first).end]


def report_period(page: Page) -> str | None:
    stated = [stated_period(element.attrs) for element in page.elements if element.attrs]
    if any(stated):
        return next(filter(None, stated))
    for index in page.tagged("ix:nonnumeric"):
        element = page.elements[index]
        if element.attrs.get("name", "").lower().endswith(_XBRL_PERIOD_END):
            return " ".join(element.text.split()) or None
    opening = [page.texts[index] for index in page.worded[:_OPENING_TEXTS] if page.shaped[index]]
    for dates in (False, True):
        for text in opening:
            if period := period_in(page, text, dates=dates):
                return period
    return None


def governing_periods(page: Page, tables: list[Table], overall: str | None) -> list[str | None]:
    own = _headed_periods(page)
    for table in tables:
        own.update(_cell_periods(page, table))
    contexts = _xbrl_contexts(page)
    periods: list[str | None] = []
    for index, (element, parent) in enumerate(zip(page.elements, page.parents)):
        period = own.get(index) or (periods[parent] if index else overall)
        if attrs := element.attrs:
            period = stated_period(attrs) or contexts.get(attrs.get("contextref", "")) or period
        periods.append(period)
    return periods


def _headed_periods(page: Page) -> dict[int, str]:
    """A caption governs its table or figure, and a heading its siblings up to the next as high."""
    found = {}
    for parent in {page.parents[i] for i in page.tagged(*HEADINGS, "caption", "figcaption")}:
        open_headings: list[tuple[str, str]] = []
        for index in page.children[parent]:
            tag = page.tags[index]
            if tag in HEADINGS or tag.endswith("caption"):
                few = page.count_worded(index) < 10
                text = " ".join(page.texts[i] for i in page.worded_within(index)) if few else ""
                period = period_in(page, text, dates=False)
                if tag in HEADINGS:
                    open_headings = [heading for heading in open_headings if heading[0] < tag]
                    open_headings += [(tag, period)] if period else []
                elif period:
                    found[parent] = period
            if open_headings:
                found[index] = open_headings[-1][1]
    return found


def _cell_periods(page: Page, table: Table) -> dict[int, str]:
    found = {}
    by_column: dict[int, str] = {}
    in_header = False
    for row, header in zip(table.rows, table.headers):
        if header:
            by_column = by_column if in_header else {}
            for cell in row.cells:
                if period := period_in(page, cell.text):
                    for column in range(cell.column, cell.column + cell.span):
                        above = by_column.get(column) if len(row.cells) > 1 else None
                        by_column[column] = _joined(above, period)
                    found[cell.element] = by_column[cell.column]
        else:
            label = row.cells[0]
            dated = label.kind is Kind.FIGURE and len(label.text) > 3
            row_period = period_in(page, label.text) if dated else None
            for cell in row.cells if by_column or row_period else ():
                if period := by_column.get(cell.column) or row_period:
                    found[cell.element] = period
        in_header = header
    return found


def _joined(above: str | None, period: str) -> str:
    """`March 29,` over `2025` is one period, and so is `2025` over `Q1`."""
    short = above and (len(above) <= 4 or len(period) <= 4) and period not in above
    return f"{above} {period}" if short else period


def _xbrl_contexts(page: Page) -> dict[str, str]:
    """Each context's instant, or its span as `start/end`."""
    contexts = {}
    for index, tag in enumerate(page.tags):
        if tag.endswith(":context") and page.count_worded(index) < 100:
            worded = page.worded_within(index)
            dates = [page.texts[i] for i in worded if page.tags[i].endswith(_XBRL_DATES)]
            if name := page.elements[index].attrs.get("id"):
                contexts[name] = "/".join(dates)
    return contexts
