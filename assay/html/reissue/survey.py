"""A report as `bind` sees it: its structure, a person's decisions, and the other period."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

from assay.html.dom import Document, Element
from assay.html.reissue.lines import VOID, Flow, Line
from assay.html.structure import COMMENT, FROZEN, REGENERATE, SURGICAL, Structure
from assay.html.structure.comparison import changed_attributes
from assay.html.structure.page import CODE
from assay.html.structure.rules import CONSTRUCTION

_LISTS = ("table", "tbody", "ul", "ol")  # A `data-bind` on one of these names its rows.
_VERDICT_CLASS = re.compile(
    r"(?<![a-z])(?:up|down|pos|neg|positive|negative|gain|loss|increase|decrease|good|bad)(?![a-z])",
    re.IGNORECASE,
)


class Survey:
    """Lists go by `Element.index`."""

    def __init__(
        self, structure: Structure, decisions: Mapping[int, str], other: Document | None
    ) -> None:
        self.structure = structure
        self.page = structure.page
        self.elements = structure.document.elements
        self.flow = Flow(structure.document)
        self.other = Flow(other) if other else None
        self.decisions = decisions
        self.rules = [verdict.rule for verdict in structure.verdicts]
        self.classes = [decisions.get(i, v.rebind_class) for i, v in enumerate(structure.verdicts)]
        self.resources = {e for e in self.elements if self._is_resource(e)}
        self.in_chart = {e for e in self.elements if self.rules[e.index] == "chart-part"}
        keys = self._find_bind_keys()
        self.list_keys = {e: key for e, key in keys.items() if e.tag in _LISTS}
        self.bind_keys = {e: key for e, key in keys.items() if e.tag not in _LISTS}

    def node(self, element: Element) -> str:
        return self.structure.node_ids[element.index]

    def changes(self, element: Element) -> bool:
        return self.classes[element.index] != FROZEN

    def is_pinned(self, element: Element) -> bool:
        """Whether a person, and not a rule, said that it is frozen."""
        said = element.index in self.decisions or self.rules[element.index] == "own-role"
        return said and not self.changes(element)

    def partner(self, element: Element) -> Element | None:
        partners = self.structure.partners
        index = partners[element.index] if partners else None
        return self.other.document.elements[index] if self.other and index is not None else None

    def other_line(self, element: Element, number: int, attribute: str | None) -> Line | None:
        partner = self.partner(element)
        return self.other.find(partner, number, attribute) if self.other and partner else None

    def data_attributes(self, element: Element) -> list[str]:
        """Those that hold data, differ in the other period, or colour a value as good or bad."""
        if not self.changes(element):
            return []
        partner = self.partner(element)
        differing = changed_attributes(element, partner) if partner else []
        names = dict.fromkeys([*self.structure.hidden.get(element.index, ()), *differing])
        shows_value = self.page.texts[element.index] and element not in self.bind_keys
        if shows_value and _VERDICT_CLASS.search(element.attrs.get("class", "")):
            names["class"] = None
        return [name for name in names if element.attrs.get(name, "").strip()]

    def awaits_text(self, element: Element) -> bool:
        """Whether it is empty now, and is known to take text: by a person, or the other period."""
        if element.implied or element.tag in VOID or self.page.count_worded(element.index):
            return False
        if element in self.resources or not self.changes(element):
            return False
        partner = self.partner(element)
        said = element.index in self.decisions or self.rules[element.index] == "own-role"
        wanted = said and self.classes[element.index] == SURGICAL and not element.elements
        return wanted or bool(partner and partner.own_text.strip())

    def has_data_comment(self, element: Element) -> bool:
        return self.changes(element) and COMMENT in self.structure.hidden.get(element.index, ())

    def _is_resource(self, element: Element) -> bool:
        rule = self.rules[element.index]
        built = rule in CONSTRUCTION and rule != "chart-part"
        return self.changes(element) and (built or element.tag in CODE)

    def _find_bind_keys(self) -> dict[Element, str]:
        """A `data-bind` with another inside it names a scope, not a value."""
        keys = {e: key for e in self.elements if (key := self.structure.bind_key(e.index))}
        scopes = {above for element in keys for above in element.ancestors()}
        return {e: key for e, key in keys.items() if e not in scopes and self.changes(e)}

    def is_regenerated(self, element: Element) -> bool:
        """Whether its text is prose. The rule for a picture says nothing of the text over it."""
        return self.classes[element.index] == REGENERATE and element not in self.resources


def common_holder(elements: Iterable[Element], ends: list[int]) -> Element:
    """The closest element that is or holds each of these. `ends` is as `Page` has it."""
    ordered = sorted(elements, key=lambda element: element.index)
    holder = ordered[0]
    while holder.parent and ends[holder.index] <= ordered[-1].index:
        holder = holder.parent
    return holder
