"""Turns each line, attribute and comment that can change into a field with named slots."""

from __future__ import annotations

from collections.abc import Iterator

from assay.html.dom import Element
from assay.html.reissue import facts
from assay.html.reissue import holes as finding
from assay.html.reissue.holes import Hole
from assay.html.reissue.lines import VOID, WHOLE, Line, has_content
from assay.html.reissue.looks import bar_length, marked_by, sole_length
from assay.html.reissue.moments import is_respellable, same_moment
from assay.html.reissue.naming import Keys, Name, Namer, context_of, quoted, shortened
from assay.html.reissue.plan import LOOKS, PERIOD, Field, Part, Slot
from assay.html.reissue.survey import Survey, common_holder
from assay.html.structure import COMMENT, NEEDS_REVIEW, wording
from assay.html.structure.hidden import comment_text

_VALUE_ATTRIBUTES = {"meta": "content", "input": "value"}
_MAX_KEYED_WORDS = 12  # Prose that differs in more places is one value, written afresh.


class FieldFinder:
    """Call `fields` for each element in document order. `contexts` gains each key's context."""

    def __init__(
        self, survey: Survey, namer: Namer, keys: Keys, period: str | None, contexts: dict[str, str]
    ) -> None:
        self._survey = survey
        self._namer = namer
        self._keys = keys
        self._period = period
        self._contexts = contexts
        self._other_period: str | None = None
        self._facts: dict[tuple[str, str, str | None], str] = {}
        self._placed: set[Element] = set()  # Those with a `data-bind` that have their slot.
        self._bound_in: dict[Element | None, Element] = {}  # The `data-bind` at or above each.
        for element in survey.elements:
            if element in survey.bind_keys and element not in survey.resources:
                self._bound_in[element] = element
            elif element.parent in self._bound_in:
                self._bound_in[element] = self._bound_in[element.parent]

    def fields(self, element: Element, skip: str | None) -> Iterator[Field]:
        """`skip` is an attribute that is replaced from a file."""
        survey, bound = self._survey, self._bound_in.get(element)
        if bound is element and element not in self._placed:
            skip = _VALUE_ATTRIBUTES.get(element.tag)
            line = survey.flow.find(element, WHOLE, skip)
            if line and (skip or element.tag not in VOID):
                yield self._field(line, WHOLE, skip, [Hole(0, len(line.text), element)])
        elif bound is None and not survey.flow.inline[element.index]:
            worded = survey.page.count_worded(element.index)
            for number, line in enumerate(survey.flow.lines(element) if worded else ()):
                yield from self._text_fields(line, number) if line.text else ()
        if bound is None and survey.awaits_text(element):
            line = survey.flow.whole(element)
            yield self._field(line, WHOLE, None, [Hole(0, 0, element)])
        for name in survey.data_attributes(element):
            if name != skip and (line := survey.flow.attribute(element, name)):
                yield self._hidden_field(line, 0, name)
        for number, line in enumerate(survey.flow.comments(element)):
            other = survey.other_line(element, number, COMMENT)
            differs = other is not None and other.text != line.text and survey.changes(element)
            holds_data = survey.has_data_comment(element) and survey.page.is_data_shaped(
                comment_text(line.text)
            )
            if line.text and (differs or holds_data):
                yield self._hidden_field(line, number, COMMENT)

    def _text_fields(self, line: Line, number: int) -> Iterator[Field]:
        survey = self._survey
        segments = self._segments(line)
        values = [hole for hole in segments if self._holds_value(hole, line)]
        if not values:
            return
        prose = self._is_prose(line, segments, values)
        if prose or len(finding.with_signs(line.text, values)) < len(values):
            owners = [common_holder([hole.element for hole in segments], survey.page.ends)]
        else:
            owners = []
            holders = {_around_fact(hole.element, line) for hole in values}
            for element in sorted(holders, key=lambda e: e.index):
                if not owners or element.index >= survey.page.ends[owners[-1].index]:
                    owners.append(element)
        for owner in owners:
            own = (line, number) if owner is line.element else (survey.flow.lines(owner)[0], 0)
            yield self._prose_field(*own) if prose else self._value_field(*own)

    def _segments(self, line: Line) -> list[Hole]:
        """The line's stretches of text. All that lies in a `data-bind` is one."""
        found: list[Hole] = []
        for element, start, end in line.segments():
            element = self._bound_in.get(element, element)
            if found and found[-1].element is element:
                start = found.pop().start
            found.append(Hole(start, end, element))
        return found

    def _holds_value(self, hole: Hole, line: Line) -> bool:
        """An element that changes for its attributes or its picture may still have fixed words."""
        survey, element = self._survey, hole.element
        if not survey.changes(element):
            return False
        rule, index = survey.rules[element.index], element.index
        for_other_parts = rule.startswith(("attribute-", "comment-", "look-"))
        if element in survey.bind_keys or not (for_other_parts or element in survey.resources):
            return True
        partner = survey.partner(element)
        differs = partner is not None and partner.own_text.split() != element.own_text.split()
        return survey.page.shaped[index] or differs

    def _is_prose(self, line: Line, segments: list[Hole], values: list[Hole]) -> bool:
        survey = self._survey
        unbound = [hole.element for hole in values if hole.element not in survey.bind_keys]
        if any(map(survey.is_regenerated, unbound)) or any(self._claims(line, v) for v in values):
            return True
        doubts = [element for element in unbound if survey.classes[element.index] == NEEDS_REVIEW]
        if len(set(doubts)) < len(doubts):
            return True  # One verdict on the passage, and not one on each stretch of it.
        others = sorted(set(segments).difference(values))
        words = [hole for hole in others if not survey.is_pinned(hole.element)]
        text = " ".join(line.text[hole.start : hole.end] for hole in words)
        return len(doubts) < len(values) and (
            wording.is_sentence(text) or finding.tells_direction(text)
        )

    def _claims(self, line: Line, value: Hole) -> bool:
        """Whether a text too short for a sentence still says which way its figure went."""
        survey, element = self._survey, value.element
        if element in survey.bind_keys or survey.classes[element.index] == NEEDS_REVIEW:
            return False
        text = line.text[value.start : value.end]
        return survey.page.shaped[element.index] and finding.tells_direction(text)

    def _value_field(self, line: Line, number: int) -> Field:
        values = [hole for hole in self._segments(line) if self._holds_value(hole, line)]
        values = finding.with_signs(line.text, values)
        other = self._survey.other_line(line.element, number, None)
        if other and other.text and self._is_built_otherwise(line, other, values):
            values = [Hole(0, len(line.text), line.element)]
        return self._field(line, number, None, self._captioned(line, number, None, values))

    def _is_built_otherwise(self, line: Line, other: Line, values: list[Hole]) -> bool:
        """Whether the other period has other elements here, so that only the whole is a value."""
        survey = self._survey
        if any(value.element in survey.bind_keys for value in values):
            return False
        if finding.read_holes(finding.words_around(line.text, values), other.text):
            return False
        partners = [survey.partner(element) for element, _, _ in line.segments()]
        plain = set(values) <= set(self._segments(line))
        return not plain or partners != [element for element, _, _ in other.segments()]

    def _hidden_field(self, line: Line, number: int, attribute: str) -> Field:
        holes = [Hole(0, len(line.text), line.element)]
        if attribute not in LOOKS:
            holes = self._captioned(line, number, attribute, holes)
        elif attribute == "style" and (length := sole_length(line.element)):
            other = self._survey.other_line(line.element, number, attribute)
            bar = [Hole(*length, line.element)]
            if not other or finding.read_holes(finding.words_around(line.text, bar), other.text):
                holes = bar
        return self._field(line, number, attribute, holes)

    def _captioned(
        self, line: Line, number: int, attribute: str | None, values: list[Hole]
    ) -> list[Hole]:
        """The values less their captions, unless the other period shows that those change too."""
        holes = []
        for value in values:
            whole = attribute is None and value.element in self._survey.bind_keys
            holes += (
                [value]
                if whole
                else finding.value_holes(self._survey, line.text, value, self._period)
            )
        other = self._survey.other_line(line.element, number, attribute)
        words = finding.words_around(line.text, holes)
        return values if other and finding.read_holes(words, other.text) is None else holes

    def _prose_field(self, line: Line, number: int) -> Field:
        survey, holes = self._survey, []
        for value in (hole for hole in self._segments(line) if self._holds_value(hole, line)):
            element = value.element
            if element in survey.bind_keys:
                holes.append(value)
            elif survey.is_regenerated(element) or self._claims(line, value):
                holes += finding.literal_holes(survey, line.text, value)
            elif survey.classes[element.index] != NEEDS_REVIEW or element is not line.element:
                holes += finding.value_holes(survey, line.text, value, self._period)
        bound = {hole.element for hole in holes if hole.element in survey.bind_keys}
        other = survey.other_line(line.element, number, None)
        if other and other.text not in ("", line.text):
            wider = finding.with_differences(line, holes, other.text, bound)
            if len(wider) - len(holes) <= _MAX_KEYED_WORDS:
                holes = wider
            elif not bound:
                holes = []
        if not holes and survey.is_regenerated(line.element):
            holes = [Hole(0, len(line.text), line.element)]
        return self._field(line, number, None, holes, prose=True)

    def _field(
        self, line: Line, number: int, attribute: str | None, holes: list[Hole], prose: bool = False
    ) -> Field:
        survey, owner = self._survey, line.element
        words = finding.words_around(line.text, holes)
        worded = prose and any(map(has_content, words))
        wording_key = self._wording_key(line) if worded else None
        other = survey.other_line(owner, number, attribute)
        others = finding.read_holes(words, other.text) if other else None
        parts: list[Part] = [words[0]]
        for position, (hole, word) in enumerate(zip(holes, words[1:])):
            text = line.text[hole.start : hole.end]
            is_bound = hole.element in survey.bind_keys and (number == WHOLE or not attribute)
            if is_bound:
                key = survey.bind_keys[hole.element]
                self._placed.add(hole.element)
                self._contexts.setdefault(
                    key, self._name(line, hole, None, None if worded else "").context
                )
            elif self._is_period(hole, text, others[position] if others else None):
                key = PERIOD
            else:
                label = words[position] if has_content(words[position]) else word
                name = self._name(line, hole, attribute, None if worded else label)
                fact = name.fact, text, others[position] if others else None
                key = self._facts.get(fact) or self._new_key(name)
                self._facts.update({fact: key} if name.fact else {})
            parts += [Slot(key, text, survey.node(hole.element)), word]
        kept = tuple(part for part in parts if part != "")
        return Field(survey.node(owner), number, attribute, kept, wording_key, kept)

    def _is_period(self, hole: Hole, text: str, other: str | None) -> bool:
        """Whether it shows the report's period, and in the other issue that one's."""
        period = self._period
        if period is None or self._survey.classes[hole.element.index] == NEEDS_REVIEW:
            return False
        if text != period and not (same_moment(text, period) and is_respellable(text, period)):
            return False
        if other is None or text != period:
            return other is None or is_respellable(other, self._other_period or other)
        self._other_period = self._other_period or other
        return other == self._other_period

    def _name(self, line: Line, hole: Hole, attribute: str | None, label: str | None) -> Name:
        """`label` is the fixed text beside the value, and None in prose."""
        marked = marked_by(line.element) if attribute in LOOKS else None
        if marked and not bar_length(line.element):
            text = self._survey.flow.whole(marked).text
            name = self._namer.value(marked, text, 0, len(text), "")
            context = context_of(name.context, f"the {attribute} that goes with {shortened(text)}")
            return name._replace(stem=f"{name.stem}_{attribute}", context=context, fact="")
        if attribute:
            shown = quoted(line.text, hole.start, hole.end)
            what = "comment" if attribute == COMMENT else attribute
            what = "bar" if what == "style" and bar_length(line.element) else what
            return self._namer.part(line.element, what, shown)
        if len(line.text) == hole.end - hole.start and wording.is_sentence(line.text):
            return self._namer.part(line.element, "text", shortened(line.text, 50))
        if label is None:
            return self._namer.in_prose(hole.element, line.text, hole.start, hole.end)
        return self._namer.value(hole.element, line.text, hole.start, hole.end, label)

    def _wording_key(self, line: Line) -> str:
        name = self._namer.part(line.element, "wording")
        return self._new_key(
            name._replace(context=context_of(name.context, shortened(line.text, 50)))
        )

    def _new_key(self, name: Name) -> str:
        key = self._keys.new(name)
        self._contexts[key] = name.context
        return key


def _around_fact(element: Element, line: Line) -> Element:
    """An XBRL fact's brackets stand outside it, so its field is that of the element around it."""
    while element.tag == facts.TAG and element is not line.element and element.parent:
        element = element.parent
    return element
