"""An Isabelle theory's text to its lemmas, and to what only the text shows, such as `sorry`.

Comments, strings and cartouches are passed over. Commands that a theory defines for itself are not
known, so a goal that one of them states needs its range from the caller.
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

_GOAL_COMMANDS = ("lemma", "theorem", "corollary", "proposition", "schematic_goal")
_NAME = r"(?:[\w']|\\<\^?\w{1,30}>)+"
_WORD = re.compile(rf"{_NAME}(?:\.{_NAME})*")
_HEADING = re.compile(
    rf"""\s*(?:\(\s*in\s[^()]{{0,200}}\)\s*)?(?P<name>{_NAME}|"[^"\n]{{1,200}}")\s*"""
    r"(?:\[[^:]{0,2000}\]\s*)?:(?!:)"
)
_PROOF_START = re.compile(r"(?<![\w'])(?:by|proof|apply|using|unfolding|sorry|oops)(?![\w'])")
_CONCLUSIONS = re.compile(r"(?<![\w'])shows(?![\w'])")
_NAME_OR_LABEL = re.compile(rf"({_NAME})(\s*(?:\[[^:]{{0,200}}\]\s*)?:(?!:))?")
_STATEMENT_READ = 4000  # Characters in which a goal's labels are sought.
_COMMENT_SIGN = re.compile(r"\\<(?:comment|\^marker|\^cancel|\^latex)>|[―✐⌦]")
_OPENER = re.compile(r'\(\*|\{\*|"|`|\\<open>|‹')
# For each opener: what may follow inside it. Group 1 nests deeper, and group 2 closes.
_CARTOUCHE = re.compile(r"(\\<open>|‹)|(\\<close>|›)")
_INSIDE = {
    "(*": re.compile(r"(\(\*)|(\*\))"),
    "{*": re.compile(r"((?!))|(\*\})"),
    '"': re.compile(r'\\[\\"]|((?!))|(")'),
    "`": re.compile(r"\\[\\`]|((?!))|(`)"),
    "\\<open>": _CARTOUCHE,
    "‹": _CARTOUCHE,
}


@dataclass(frozen=True)
class LemmaSpec:
    """A lemma's name, if it has one, and the lines that it covers, counted from 1."""

    name: str | None
    range: range
    # `lemma_specs` keeps the text here, so that a `sorry` is seen without passing it again.
    theory: str | None = field(default=None, compare=False, repr=False)


class Part(NamedTuple):
    """A lemma with the commands that follow it, or all that precedes the first lemma."""

    lines: range
    facts: frozenset[str] = frozenset()  # Its name, and those of its conclusions.
    has_attributes: bool = False  # Such as `[simp]`.


def words_of(text: str) -> list[str]:
    return _WORD.findall(text)


def lemma_specs(body: str) -> list[LemmaSpec]:
    """Each lemma, theorem and corollary, from its line to the line before the next one."""
    return Theory(body).lemmas


class Theory:
    """The words of a theory's commands, by line."""

    def __init__(self, text: str) -> None:
        self._text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        self._code = _blanked(self._text)
        breaks = [found.start() for found in re.finditer("\n", self._text)]
        found = list(_WORD.finditer(self._code))
        self._words = [each[0] for each in found]
        self._lines = [bisect_right(breaks, each.start()) + 1 for each in found]
        self._words_by_range: dict[range, frozenset[str]] = {}
        goals = [pair for pair in zip(found, self._lines) if pair[0][0] in _GOAL_COMMANDS]
        stops = [line for _, line in goals[1:]] + [len(breaks) + 2]
        self.lemmas = [
            LemmaSpec(self._name_at(command.end()), range(line, max(stop, line + 1)), text)
            for (command, line), stop in zip(goals, stops)
        ]
        ends = [command.start() for command, _ in goals[1:]] + [len(self._code)]
        self.parts = [Part(range(1, goals[0][1] if goals else stops[0]))] + [
            self._part(lemma, command.end(), end)
            for lemma, (command, _), end in zip(self.lemmas, goals, ends)
        ]

    @property
    def name(self) -> str | None:
        """What the header calls the theory. A bare body has no header."""
        header = re.search(r'(?<![\w.\'])theory\s+("[^"]*"|[\w.\']+)\s+imports\b', self._code)
        if header is None:
            return None
        return self._text[header.start(1) : header.end(1)].strip('"')

    def words(self, lines: range) -> frozenset[str]:
        if lines not in self._words_by_range:  # Any number of lemmas can share a line.
            first, stop = (bisect_left(self._lines, end) for end in (lines.start, lines.stop))
            self._words_by_range[lines] = frozenset(self._words[first:stop])
        return self._words_by_range[lines]

    def lines_with(self, words: frozenset[str]) -> list[int]:
        return [line for word, line in zip(self._words, self._lines) if word in words]

    def _part(self, lemma: LemmaSpec, start: int, end: int) -> Part:
        statement = _PROOF_START.split(self._code[start:end][:_STATEMENT_READ], maxsplit=1)[0]
        conclusions = _CONCLUSIONS.split(statement)[-1]  # The labels of assumptions are local.
        labels = [name for name, colon in _NAME_OR_LABEL.findall(conclusions) if colon]
        facts = frozenset(filter(None, [lemma.name, *labels]))
        return Part(lemma.range, facts, "[" in statement)

    def _name_at(self, start: int) -> str | None:
        heading = _HEADING.match(self._code, start)
        return self._text[slice(*heading.span("name"))].strip('"') if heading else None


def _blanked(text: str) -> str:
    """`text` with spaces for whatever is quoted or a comment. A string keeps its two quotes."""
    pieces, done = [], 0
    for start, end in _quoted(text):
        inner = re.sub(r"[^\n]", " ", text[start:end])
        is_string = text[start] == '"' and end - start > 1
        pieces += [text[done:start], f'"{inner[1:-1]}"' if is_string else inner]
        done = end
    return _COMMENT_SIGN.sub(lambda sign: " " * len(sign[0]), "".join(pieces) + text[done:])


def _quoted(text: str) -> Iterator[tuple[int, int]]:
    end = 0
    while opener := _OPENER.search(text, end):
        depth, end = 1, len(text)
        for token in _INSIDE[opener[0]].finditer(text, opener.end()):
            depth += bool(token[1]) - bool(token[2])
            if not depth:
                end = token.end()
                break
        yield opener.start(), end
