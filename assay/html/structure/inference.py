"""Roles and classes for a report with no annotations, from each text and where it stands.

No rule here knows a particular report or generator. Each names a row of `rules.INFERENCE`.
"""

from __future__ import annotations

from functools import cache

from assay.html.dom import Text
from assay.html.structure import wording
from assay.html.structure.cards import Part, find_card_parts
from assay.html.structure.page import HEADINGS, Page
from assay.html.structure.periods import MAX_LABEL_CHARS
from assay.html.structure.rules import Verdict, verdict
from assay.html.structure.tables import Cell, Kind, Place, Table, places

_ROLE_BY_TAG = {**dict.fromkeys(HEADINGS, "heading"), "title": "metadata", "meta": "metadata"}
_STRESS = frozenset({"b", "strong", "em", "i", "mark", "code", "span"})
_CONTROLS = frozenset({"nav", "button", "label", "kbd", "select", "noscript"})
_NUMERIC_FACTS = ("ix:nonfraction", "ix:fraction")
_MAX_FACT_TEXTS = 3  # A tagged text with more is a whole note, whose parts are judged one by one.
_CHROME = verdict("chrome")


def infer_verdicts(page: Page, tables: list[Table]) -> list[Verdict]:
    verdicts = [_CHROME] * len(page.tags)
    for index in page.tagged(*_ROLE_BY_TAG):
        verdicts[index] = verdict("chrome", _ROLE_BY_TAG[page.tags[index]])
    in_tables = set()
    for table in tables:
        for cell, place in places(table):
            for index in cell.worded:
                verdicts[index] = _in_table(page, index, cell, place)
                in_tables.add(index)
    flow = _Flow(page, in_tables)
    for index in flow.worded:
        verdicts[index] = flow.judge(index)
    for index in _xbrl_facts(page):
        role = "table-cell" if index in in_tables else verdicts[index].role
        known = role in ("table-cell", "period-label")
        verdicts[index] = verdict("xbrl-fact", role if known else "kpi-value")
    return verdicts


def _xbrl_facts(page: Page) -> list[int]:
    return [
        index
        for fact in page.tagged(*_NUMERIC_FACTS, "ix:nonnumeric")
        if page.count_worded(fact) <= _MAX_FACT_TEXTS
        for index in page.worded_within(fact)
        if not wording.is_sentence(page.texts[index])
    ]


def _names_period(page: Page, text: str) -> bool:
    """Whether the text's figures are all dates and periods."""
    if len(text) > MAX_LABEL_CHARS or not (literals := page.calendar(text)):
        return False
    starts = [0, *(literal.end for literal in literals)]
    ends = [*(literal.start for literal in literals), len(text)]
    rest = " ".join(text[start:end] for start, end in zip(starts, ends))
    return not any(map(str.isdigit, rest)) and any(literal.rule != "time" for literal in literals)


def _is_reference(page: Page, text: str) -> bool:
    return len(text) < 600 and not page.is_data_shaped(wording.without_references(text))


def _in_table(page: Page, index: int, cell: Cell, place: Place) -> Verdict:
    text = page.texts[index]
    if page.shaped[index]:
        if place is Place.VALUE and cell.kind is Kind.FIGURE:
            return verdict("cell-figure", "table-cell")
        if wording.is_sentence(text):
            return verdict("prose", "narrative")
        if place in (Place.VALUE, Place.RECORD_LABEL):
            return verdict("cell-figure", "table-cell")
        if place is Place.HEADER and _names_period(page, text):
            return verdict("period", "period-label")
        role = "heading" if place is Place.HEADER else "table-cell"
        return verdict("reference" if _is_reference(page, text) else "labelled-figure", role)
    if place is Place.HEADER:
        return verdict("column-header", "heading")
    if place is Place.LABEL:
        return verdict("row-label")
    if place is Place.RECORD_LABEL:
        return verdict("record-label", "table-cell")
    if wording.is_blank(text):
        return verdict("cell-blank", "table-cell")
    if wording.is_sign(text):
        return verdict("sign", "table-cell")
    is_unit = cell.kind is Kind.FIGURE or set(text) <= set("$€£¥% ")
    return _CHROME if is_unit else verdict("cell-text", "table-cell")


class _Flow:
    """Judges the texts outside data tables."""

    def __init__(self, page: Page, in_tables: set[int]) -> None:
        self._page = page
        self.worded = [index for index in page.worded if index not in in_tables]
        self._parts = find_card_parts(page, in_tables)
        self._blocks = {index: page.block_of(index) for index in self.worded}
        self._runs: dict[int, list[int]] = {}  # The texts of each block.
        for index, block in self._blocks.items():
            self._runs.setdefault(block, []).append(index)
        self._controls = self._find_controls()
        self._commentary = self._find_commentary()
        self._after_label = self._find_field_values()
        self._quotes_figures = cache(self._block_quotes_figures)

    def judge(self, index: int) -> Verdict:
        page = self._page
        role = _ROLE_BY_TAG.get(page.tags[self._blocks[index]])
        if page.tags[index].startswith(("xbrl", "link:")):
            dated = _names_period(page, page.texts[index]) if page.shaped[index] else False
            return verdict("period", "period-label") if dated else verdict("chrome", "metadata")
        return self._figure(index, role) if page.shaped[index] else self._words(index, role)

    def _figure(self, index: int, role: str | None) -> Verdict:
        page, text = self._page, self._page.texts[index]
        sentence = wording.is_sentence(text)
        if _is_reference(page, text):
            return verdict("reference", role or ("narrative" if sentence else "static-chrome"))
        if sentence and not role:
            return verdict("prose", "narrative")
        if _names_period(page, text):
            return verdict("period", "metadata" if role == "metadata" else "period-label")
        if wording.is_bare_figure(text):
            return verdict("figure", role or "kpi-value")
        return verdict("labelled-figure", role or "kpi-value")

    def _words(self, index: int, role: str | None) -> Verdict:
        text, part = self._page.texts[index], self._parts.get(index)
        sentence = wording.is_sentence(text)
        plain = role or "static-chrome"
        if part is Part.LABEL:
            return verdict("card-label", plain)
        if index in self._controls or (wording.is_lead_in(text) and not sentence):
            return verdict("chrome", plain)
        if wording.is_sign(text) or wording.is_blank(text):
            beside = any(self._page.shaped[i] for i in self._runs[self._blocks[index]][:9])
            if part or (beside and wording.is_sign(text)):
                return verdict("sign", "kpi-value")
        if part is Part.DATA:
            return verdict(
                *(("card-prose", "narrative") if sentence else ("card-text", role or "kpi-value"))
            )
        if role or not wording.count_letters(text[:80]):
            return verdict("status" if not role and wording.is_status(text) else "chrome", plain)
        if wording.is_status(text):
            return verdict("status", "kpi-value")
        if index in self._after_label or wording.is_field(text):
            return verdict("field-value", "kpi-value")
        if part is Part.CAPTION:
            return verdict("caption")
        return self._passage(index, sentence)

    def _passage(self, index: int, sentence: bool) -> Verdict:
        page, block = self._page, self._blocks[index]
        if self._quotes_figures(block):
            return verdict("prose-around", "narrative")
        if sentence and (index in self._commentary or wording.is_finding(page.texts[index])):
            return verdict("finding", "narrative")
        if (
            page.tags[index] in _STRESS
            and index != block
            and wording.is_finding(page.texts[block][:400])
        ):
            return verdict("stressed", "kpi-value")
        return verdict("chrome", "narrative") if sentence else _CHROME

    def _block_quotes_figures(self, block: int) -> bool:
        page, run = self._page, self._runs[block]
        if not any(page.shaped[i] and not _is_reference(page, page.texts[i]) for i in run):
            return False
        texts = [page.texts[index] for index in run]
        return any(map(wording.is_sentence, texts)) or wording.is_sentence(" ".join(texts))

    def _find_controls(self) -> set[int]:
        page, found, end = self._page, set(), 0
        for index in page.tagged(*_CONTROLS):
            if index >= end:
                found.update(page.worded_within(index))
                end = page.ends[index]
        return found

    def _find_commentary(self) -> set[int]:
        """The texts under a heading such as `Summary`, up to the end of its section."""
        page, found, end = self._page, set(), 0
        for index, block in self._blocks.items():
            if page.tags[block] in HEADINGS:
                if index == self._runs[block][0]:
                    heads = wording.heads_commentary(page.texts[index])
                    end = page.ends[page.parents[block]] if heads else 0
            elif index < end:
                found.add(index)
        return found

    def _find_field_values(self) -> set[int]:
        """Short texts that come straight after `Label:` in the same line or pair of cells."""
        page, found = self._page, set()
        for before, index in zip(self.worded, self.worded[1:]):
            if page.texts[index].count(" ") > 4 or page.tags[index] == "a":
                continue
            blocks = self._blocks[before], self._blocks[index]
            pair = page.tags[blocks[0]], page.tags[blocks[1]]
            beside = blocks[0] == blocks[1] or (
                pair[1] == "td" and page.parents[blocks[0]] == page.parents[blocks[1]]
            )
            if pair == ("dt", "dd") or (beside and wording.is_lead_in(page.texts[before])):
                found.add(index)
            elif page.parents[index] == before and wording.is_lead_in(page.texts[index]):
                last = page.elements[before].children[-1]
                if isinstance(last, Text) and page.texts[before].count(" ") <= 4:
                    found.add(before)  # `<p><b>Owner:</b> Finance</p>`
        return found
