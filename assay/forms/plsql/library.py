"""A library as text (`.pld`): directives, then program units end to end, with no `/` between."""

from __future__ import annotations

import re

from assay.forms.plsql import syntax as s
from assay.forms.plsql.declarations import Declarations
from assay.forms.plsql.lexer import Tokens

_UNIT_STARTS = ("PROCEDURE", "FUNCTION", "PACKAGE")
_SNIFFED_CHARACTERS = 100_000
_ATTACH = re.compile(r"""\.\s*attach\s+library\s+("[^"]*"|'[^']*'|\S+)""", re.IGNORECASE)


def looks_like_library(text: str) -> bool:
    """Whether the first thing in `text`, comments aside, is `.attach` or a unit's heading."""
    tokens = Tokens(text[:_SNIFFED_CHARACTERS])
    first, name, following = tokens.keys[:3]
    if first == ".":
        return name == "ATTACH"
    heading = name == "BODY" or following in ("(", "IS", "AS", "RETURN", "AUTHID")
    return first in _UNIT_STARTS and name in tokens.names and heading


def split_library(text: str) -> s.Library:
    """The units of a library. What is wrong within a unit is left for `parse_unit` to report."""
    tokens = Tokens(text)
    parser = Declarations(tokens)
    attached, units, unparsed = [], [], []
    while key := parser.key:
        start = parser.at
        if key in (";", "/"):
            parser.at += 1
        elif key == ".":
            line = tokens.line(start)
            while parser.key and tokens.line(parser.at) == line:
                parser.at += 1
            directive = tokens.text(start, parser.at)
            if found := _ATTACH.match(directive):
                attached.append(s.Name(line, directive, found[1].strip("\"'").upper()))
        elif key not in _UNIT_STARTS and key != "CREATE":
            while parser.key and parser.key not in _UNIT_STARTS:
                parser.at += 1
            unparsed.append(s.Unparsed(*tokens.place(start, parser.at), "it belongs to no unit"))
        elif isinstance(unit := parser.declaration(), (s.Routine, s.Package)):
            units.append(s.LibraryUnit(unit.line, unit.text, unit.kind, unit.name))
        else:
            reason = unit.reason if isinstance(unit, s.Unparsed) else "it is no program unit"
            unparsed.append(s.Unparsed(unit.line, unit.text, reason))
    return s.Library(tuple(attached), tuple(units), tuple(unparsed))
