"""V1, prose and the period: whether each bound place of the new report reads as the values say.

The texts expected come from the values, never from running `rebind` again.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from assay.html.dom import Element
from assay.html.reissue import resources
from assay.html.reissue.filling import Filled, Filling, model_row
from assay.html.reissue.findings import Cover, Findings
from assay.html.reissue.holes import read_holes
from assay.html.reissue.lines import Line, squeezed
from assay.html.reissue.moments import moment
from assay.html.reissue.naming import shortened
from assay.html.reissue.plan import (
    PERIOD,
    Group,
    Resource,
    Slot,
    cell_key,
    keyed_columns,
    slots,
    text_of,
    words_of,
)
from assay.html.reissue.rebinding import PERIOD_ATTRIBUTES
from assay.html.reissue.rows import Row, elements_in, row_shape
from assay.html.reissue.template import Issue
from assay.html.structure import wording

_REBIND = "run `assay html rebind` again, or correct the values"
_CHECK_SAME = "check it, and mark it keep if it is right"


class Passage(NamedTuple):
    """Text under a binding that is still to be searched for old figures."""

    element: Element
    text: str
    supplied: bool  # It was written for this period, and not carried over.


class ValueCheck:
    """`old` and `new` gain what the bindings cover in the template and in the new report."""

    def __init__(self, issue: Issue, filling: Filling, findings: Findings) -> None:
        self._issue = issue
        self._template = issue.template
        self._plan = filling.plan
        self._filling = filling
        self._findings = findings
        self.old, self.new = Cover(), Cover()
        self.passages: list[Passage] = []
        self.fresh: set[Element] = set()  # Resources that hold the file given for them.

    def run(self, contents: Mapping[str, str]) -> None:
        for line, filled in zip(self._template.lines, self._filling.fields):
            self._check_field(line, filled)
        for resource in self._plan.resources:
            self._check_resource(resource, contents.get(resource.node))
        for sign in self._plan.signs:
            if sign.node in self._filling.doubts:
                self._note_waiting(sign.node)
        for group in self._plan.groups:
            self._check_group(group)
        self._check_periods()

    def _note_waiting(self, node: str) -> None:
        filling, element = self._filling, self._template.elements[node]
        doubtful = node in filling.doubts
        keys = ", ".join(filling.doubts[node] if doubtful else filling.unbound[node])
        code = "needs-review" if doubtful else "stale-content"
        cause = "it needs review, and nobody has decided" if doubtful else "it is last period's"
        self._findings.in_template(
            element, code, cause, f"give {keys} new content, or mark it keep"
        )

    def _check_field(self, old: Line, filled: Filled) -> None:
        field, line = filled.field, self._issue.line(filled.field)
        self.old.add(old, field.attribute)
        if line is None:
            cause = f"the place of {', '.join(s.key for s in slots(filled.parts))} is gone"
            self._findings.in_template(old.element, "wrong-value", cause, _REBIND)
            return
        self.new.add(line, field.attribute)
        if field.wording or filled.waiting:
            self._free_markup(old, line)
        matches = squeezed(line.text) == squeezed(text_of(filled.parts))
        if filled.faulty:
            self._note_problems(old.element, [field.wording, *(s.key for s in slots(filled.parts))])
        elif filled.waiting and (matches or line.text == old.text):
            for node in {field.node: 0, **{slot.node: 0 for slot in slots(filled.parts)}}:
                if node in self._filling.unbound or node in self._filling.doubts:
                    self._note_waiting(node)
        if matches and not filled.faulty:
            self._note_carried_over(line, filled)
        else:
            self.passages.append(Passage(line.element, line.text, False))
            if not filled.faulty:
                self._check_difference(old, line, filled)

    def _free_markup(self, old: Line, new: Line) -> None:
        """Whoever rewrites a passage may also move its emphasis."""
        for cover, line in ((self.old, old), (self.new, new)):
            for run in line.runs:
                element: Element | None = run.element
                while element and element is not line.element and element not in cover.elements:
                    if element.attrs.keys() & {"id", "href", "data-bind"}:
                        break
                    cover.elements.add(element)
                    element = element.parent

    def _note_problems(self, element: Element, keys: Sequence[str | None]) -> None:
        for problem in filter(None, (self._filling.problems.get(key or "") for key in keys)):
            cause = re.sub(r", at .*?, (?=is |has |takes )", " ", problem.cause, count=1)
            self._findings.in_template(element, "no-value", cause, problem.remedy)

    def _note_carried_over(self, line: Line, filled: Filled) -> None:
        field, kept = filled.field, self._filling.kept
        olds = {slot.key: slot.text for slot in slots(field.wanted)}
        changed = [slot for slot in slots(filled.parts) if slot.text != olds.get(slot.key)]
        rewritten = words_of(filled.parts) != words_of(field.parts)
        self.passages.append(Passage(line.element, " ; ".join(words_of(filled.parts)), rewritten))
        for slot in slots(filled.parts):
            is_new, element = slot in changed, self._issue.element(slot.node) or line.element
            if filled.waiting and not is_new:
                self.passages.append(Passage(element, slot.text, False))
                continue
            if slot.key != PERIOD and not _is_figure(slot.text):
                self.passages.append(Passage(element, slot.text, is_new))
            if not is_new and slot.text and slot.key not in kept:
                cause = f"{slot.key} is {shortened(slot.text)!r}, as it was last period"
                self._findings.in_report(element, "same-value", cause, _CHECK_SAME)
        if field.wording and changed and not filled.settled and not filled.waiting:
            self._note_unsettled(line, str(field.wording), changed[0], rewritten)

    def _note_unsettled(self, line: Line, key: str, changed: Slot, amended: bool) -> None:
        remedy = f"rewrite {key}, or mark it keep"
        if amended:
            cause = "its words come from the manifest, which serves every period"
            self._findings.in_report(line.element, "fixed-wording", cause, remedy)
        else:
            cause = f"{changed.key} has changed, and the words around it have not: "
            self._findings.in_report(
                line.element, "stale-prose", cause + repr(shortened(line.text)), remedy
            )

    def _check_difference(self, old: Line, line: Line, filled: Filled) -> None:
        """The line is not as expected: a wrong value, changed words, or a passage edited by hand."""
        field, wanted = filled.field, slots(filled.parts)
        olds = {slot.key: slot.text for slot in slots(field.wanted)}
        wanted = [s for s in wanted if not filled.waiting or s.text != olds.get(s.key)]
        found = None if filled.waiting else read_holes(words_of(filled.parts), line.text)
        if found is None:
            wrong = [(slot, line.text) for slot in wanted if not _stands_in(slot.text, line.text)]
        else:
            wrong = [
                (s, text) for s, text in zip(wanted, found) if squeezed(s.text) != squeezed(text)
            ]
        for slot, text in wrong:
            is_period = slot.key in (PERIOD, *self._plan.period.aliases)
            cause = (
                f"{slot.key} should read {shortened(slot.text)!r}, but it is {shortened(text)!r}"
            )
            code = "wrong-period" if is_period else "wrong-value"
            self._findings.in_template(self._template.elements[slot.node], code, cause, _REBIND)
        if wrong or line.text == old.text:
            if not wrong and not filled.waiting:
                cause = f"it should read {shortened(text_of(filled.parts))!r}"
                self._findings.in_template(old.element, "wrong-value", cause, _REBIND)
        elif filled.waiting or (field.wording and not filled.settled):
            self._check_hand_edit(old, line, filled)
        else:
            cause = (
                f"it should read {shortened(text_of(filled.parts))!r}, not {shortened(line.text)!r}"
            )
            self._findings.in_template(old.element, "frozen-changed", cause, _REBIND)

    def _check_hand_edit(self, old: Line, line: Line, filled: Filled) -> None:
        key = filled.field.wording
        if key and slots(filled.parts) and read_holes(words_of(filled.field.parts), line.text):
            self._note_unsettled(line, key, slots(filled.parts)[0], amended=False)
        elif filled.waiting:
            self._note_hand_edit(old.element)

    def _note_hand_edit(self, element: Element) -> None:
        cause = "it was changed by other means, and the values have nothing to check it against"
        self._findings.in_template(element, "unchecked-edit", cause, "read it")

    def _check_resource(self, resource: Resource, expected: str | None) -> None:
        node, key, attribute, digest = resource
        old, element = self._template.elements[node], self._issue.element(node)
        if element is None:
            return  # V3 names it.
        for cover, each in ((self.old, old), (self.new, element)):
            if attribute:
                cover.attributes.update([(each, attribute), (each, "srcset")])
            else:
                cover.elements.update(elements_in(each))
        found = resources.digest_of(resources.content_of(self._issue.document, element, attribute))
        if key in self._filling.problems:
            self._note_problems(old, [key])
        elif expected is None and key not in self._filling.kept:
            self._note_waiting(node) if found == digest else self._note_hand_edit(old)
        elif found != (digest if expected is None else resources.digest_of(expected)):
            cause = f"it does not hold what the values give for {key}"
            self._findings.in_template(old, "wrong-value", cause, _REBIND)
        elif expected is not None and found == digest:
            cause = f"the file for {key} is the same as last period's"
            self._findings.in_template(old, "same-value", cause, _CHECK_SAME)
        elif expected is not None:
            self.fresh.add(element)

    def _check_group(self, group: Group) -> None:
        models, rows = self._template.rows[group.key], self._issue.rows.get(group.key, [])
        texts, first = self._filling.rows[group.key], models[0].element
        for model in models:
            self.old.elements.update(elements_in(model.element))
        faults = [key for key in self._filling.problems if key.partition("[")[0] == group.key]
        self._note_problems(first, faults)
        if len(rows) != len(texts):
            cause = f"{group.key} should have {len(texts)} rows, but has {len(rows)}"
            self._findings.in_template(first, "wrong-value", cause, _REBIND)
        before = set(map(tuple, group.rows))
        for number, (row, new) in enumerate(zip(rows, texts)):
            self._check_row(group, number, row, models[model_row(number, len(models))], new)
            keys = {cell_key(group.key, number, key) for _, key in keyed_columns(group)}
            if tuple(new) in before and self._filling.kept.isdisjoint([group.key, *keys]):
                cause = f"row {number + 1} of {group.key} is as it was last period"
                self._findings.in_report(row.element, "same-value", cause, _CHECK_SAME)
            else:
                self._note_same_cells(group, number, row, new)

    def _note_same_cells(self, group: Group, number: int, row: Row, new: list[str]) -> None:
        """A figure left as it was, beside others of its row that were changed."""
        old = group.rows[number] if number < len(group.rows) else None
        for at, column in list(keyed_columns(group))[1:] if old else ():
            key = cell_key(group.key, number, column)
            same = old and old[at] == new[at] and any(map(str.isdigit, new[at]))
            if same and self._filling.kept.isdisjoint([group.key, key]):
                cause = f"{key} is {shortened(new[at])!r}, as it was last period"
                self._findings.in_report(row.element, "same-value", cause, _CHECK_SAME)

    def _check_row(self, group: Group, number: int, row: Row, model: Row, new: list[str]) -> None:
        """The row must be its model, with the new texts in the model's places."""
        ours, theirs = elements_in(model.element), elements_in(row.element)
        self.new.elements.update(theirs)
        if [e.tag for e in ours] != [e.tag for e in theirs] or row_shape(ours[0]) != row_shape(
            theirs[0]
        ):
            cause = f"row {number + 1} of {group.key} is not built as the template's rows are"
            self._findings.in_report(row.element, "structure-changed", cause, _REBIND)
        else:
            self._check_row_attributes(group, model, dict(zip(ours, theirs)))
        for at, column in enumerate(group.columns):
            if column.attribute:
                line = row.place(column)
                wanted, found = new[at] if model.place(column) else "", line.text if line else ""
            elif column.position == 0 and column.cell < len(row.cells):
                wanted = " ".join(
                    t
                    for c, t in zip(group.columns, new)
                    if c.cell == column.cell and not c.attribute
                )
                found = " ".join(each.text for each in row.lines[column.cell])
            else:
                continue
            element = row.cells[column.cell] if 0 <= column.cell < len(row.cells) else row.element
            if squeezed(wanted) != squeezed(found):
                key = cell_key(group.key, number, column.key or "")
                cause = f"{key} should read {shortened(wanted)!r}, but it is {shortened(found)!r}"
                self._findings.in_report(element, "wrong-value", cause, _REBIND)
                self.passages.append(Passage(element, found, False))
        bound = {column.cell for column in group.columns if not column.attribute}
        for cell, lines in enumerate(row.lines):
            for line in lines:
                self.new.add(line, None)
            if lines and cell not in bound:
                cause = f"a cell that was empty reads {shortened(lines[0].text)!r}"
                self._findings.in_report(row.cells[cell], "frozen-changed", cause, _REBIND)
                self.passages.append(Passage(row.cells[cell], lines[0].text, False))

    def _check_row_attributes(
        self, group: Group, model: Row, pairs: dict[Element, Element]
    ) -> None:
        places = [(model.place(c), c.attribute) for c in group.columns if c.attribute]
        bound = {(line.element, name) for line, name in places if line}
        for old, new in pairs.items():
            for name in {**old.attrs, **new.attrs}:
                if (old, name) in bound:
                    self.new.attributes.add((new, name))
                elif name in PERIOD_ATTRIBUTES:
                    self._check_stated_period(old, new, name)
                elif old.attrs.get(name) != new.attrs.get(name) and name != "id":
                    cause = f"its {name} is not as in the template's row"
                    self._findings.in_report(new, "frozen-changed", cause, _REBIND)

    def _check_periods(self) -> None:
        filling, root = self._filling, self._template.document.root
        self._note_problems(root, [PERIOD])
        stated = {"source_period": filling.source}
        for filled in filling.fields:
            aliases = (s for s in slots(filled.parts) if s.key in self._plan.period.aliases)
            stated.update({slot.key: slot.text for slot in aliases})
        for key, text in stated.items():
            ours, theirs = moment(filling.label), moment(text)
            comparable = ours and theirs and ours.span == theirs.span and ours.year and theirs.year
            left_behind = (
                filling.label == self._plan.period.label and key in self._plan.period.aliases
            )
            if (comparable and ours != theirs) or (left_behind and text != filling.label):
                cause = f"{PERIOD} is {filling.label!r}, but {key} is {text!r}"
                self._findings.in_template(root, "wrong-period", cause, "make them agree")
        for old, new in zip(self._template.document.elements, self._issue.partners):
            for name in PERIOD_ATTRIBUTES if new and old.attrs else ():
                if new and name in old.attrs:
                    self._check_stated_period(old, new, name)
                    self.old.attributes.add((old, name))
                    self.new.attributes.add((new, name))

    def _check_stated_period(self, old: Element, new: Element, name: str) -> None:
        before, found = old.attrs.get(name, "").strip(), new.attrs.get(name, "").strip()
        expected = self._filling.stated_period(before) if before else before
        if expected is None and found == before:
            cause = f"its {name} is still {found!r}, which is not the report's period"
            self._findings.in_report(new, "same-value", cause, "check it")
        elif expected is not None and found != expected:
            cause = f"its {name} is {found!r}, in a report for {self._filling.label}"
            self._findings.in_report(new, "wrong-period", cause, f"it should be {expected!r}")


def _is_figure(text: str) -> bool:
    return wording.is_bare_figure(text) or moment(text) is not None


def _stands_in(value: str, text: str) -> bool:
    """Whether the text has the value, and not as a part of a longer number."""
    pattern = r"\s*".join(map(re.escape, value.split()))
    return bool(re.search(rf"(?<![\d+−])(?<!\d[.,])(?<!\s-){pattern}(?![.,]?\d)", text))
