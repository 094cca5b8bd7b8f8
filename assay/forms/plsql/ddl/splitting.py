"""A script's text to its statements, by the rules of SQL*Plus.

A client command ends with its line, SQL at a semicolon, and PL/SQL at a line with only `/`.
DBMS_METADATA writes no terminators unless asked, so a line that begins a definition also ends the
statement before it. Nothing is lexed here: a dump's data is passed over at the speed of a search.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from assay.forms.plsql.lexer import QUOTED_NAME

PieceKind = Literal["command", "data", "sql", "code", "wrapped", "unknown"]

_FLAGS = re.IGNORECASE | re.DOTALL
_COMMENT = r"--[^\n]*(?:\n|\Z)|/\*[^*]*\*+(?:[^/*][^*]*\*+)*/"
_GAP = rf"(?:\s|{_COMMENT})+"
_OPTIONS = (
    r"(?:(?:OR\s+REPLACE|(?:NON)?EDITION(?:ABLE|ING)|NO|FORCE|UNIQUE|BITMAP|PUBLIC|GLOBAL|TEMPORARY"
    r"|MATERIALIZED)\s+){0,5}"
)
_CODE_KINDS = "PROCEDURE|FUNCTION|PACKAGE|TRIGGER|TYPE"
_KINDS = f"TABLE|VIEW|INDEX|SEQUENCE|SYNONYM|{_CODE_KINDS}"
# After `GRANT` and a line break, `CREATE VIEW TO x` is a privilege.
_DEFINITION = (
    rf"(?:(?:CREATE\s+{_OPTIONS}|ALTER\s+|DROP\s+)(?:{_KINDS})|COMMENT\s+ON\s+(?:TABLE|COLUMN))"
    r"""\s+(?!(?:TO|FROM|BY)\b)["\w&]"""
)
_SLASH = r"/[ \t]*(?:\n|\Z)"
_BREAK = rf"[ \t]*(?:{_SLASH}|{_DEFINITION}|SHOW\s+ERR|GRANT\s)"
_Q_BODY = (
    r"(?:(?<=\Wq)|(?<=\Wnq))'(?:\[.*?(?:\]'|\Z)|\{.*?(?:\}'|\Z)|\(.*?(?:\)'|\Z)|<.*?(?:>'|\Z)"
    r"|(?P<delimiter>\S).*?(?:(?P=delimiter)'|\Z))"
)
_INERT = rf"{_Q_BODY}|'[^']*'|{QUOTED_NAME}|--[^\n]*|/\*.*?(?:\*/|\Z)|['\"/-]|\n(?!{_BREAK})"
# Bounded, since the engine keeps some memory for each repetition.
_BODIES = {
    "sql": re.compile(rf"(?:[^;'\"/\n-]+|{_INERT}){{1,1000}}", _FLAGS),
    "code": re.compile(rf"(?:[^'\"/\n-]+|{_INERT}){{1,1000}}", _FLAGS),
    "wrapped": re.compile(rf"(?:[^\n]+|\n(?!{_BREAK})){{1,1000}}", _FLAGS),
}
_BETWEEN = re.compile(rf"(?:[\s;\x1a\ufeff]+|{_COMMENT}|{_SLASH}){{1,1000}}")

_COMMANDS = (
    "ACC(?:EPT)?|BRE(?:AK)?|BTI(?:TLE)?|CL(?:EAR)?|COL(?:UMN)?|COMP(?:UTE)?|CONN(?:ECT)?"
    "|DEF(?:INE)?|DESC(?:RIBE)?|DISC(?:ONNECT)?|EXEC(?:UTE)?|EXIT|HO(?:ST)?|PAU(?:SE)?|PRINT|QUIT"
    "|SET|SHO(?:W)?|SPO(?:OL)?|STA(?:RT)?|TIMI(?:NG)?|TTI(?:TLE)?|UNDEF(?:INE)?|VAR(?:IABLE)?"
    "|WHENEVER"
)
_SQL_VERBS = (
    "ALTER|ANALYZE|ASSOCIATE|AUDIT|CALL|COMMENT|COMMIT|CREATE|DELETE|DROP|EXPLAIN|FLASHBACK|GRANT"
    "|INSERT|LOCK|MERGE|NOAUDIT|PURGE|RENAME|REVOKE|ROLLBACK|SAVEPOINT|SELECT|TRUNCATE|UPDATE|WITH"
)
_CREATE = rf"CREATE{_GAP}(?:OR{_GAP}REPLACE{_GAP})?(?:(?:NON)?EDITIONABLE{_GAP})?"
# The group's name is the kind. A command or a line of data is matched whole, the rest only begun.
_START = re.compile(
    # A whole line before another statement, so that a stray apostrophe in it harms nothing.
    r"(?P<data>INSERT\s[^\n;]*\);(?=[ \t]*\n\s*(?:INSERT\s+INTO\s|COMMIT;|CREATE\s|ALTER\s)))"
    r"|(?P<command>(?:REM(?:ARK)?\b|PRO(?:MPT)?\b|SQL>|[@!#$]|\d+ rows? selected)[^\n]*"
    r"|DOC(?:UMENT)?[ \t]*\n.*?(?:\n#|\Z)"
    rf"|(?:{_COMMANDS})\b[^\n]*(?:(?<=\s-)\n[^\n]*)*)"
    rf"""|(?P<wrapped>{_CREATE}(?:{_CODE_KINDS})\s+(?:BODY\s+)?["\w$#.&]+\s+WRAPPED\b)"""
    rf"|(?P<code>{_CREATE}(?:{_CODE_KINDS}|JAVA|AND|LIBRARY)\b|DECLARE\b|BEGIN\b|<<"
    r"""|(?:PROCEDURE|FUNCTION|PACKAGE|TRIGGER)\s+["\w])"""
    rf"|(?P<sql>(?:{_SQL_VERBS})\b)"
    r"|(?P<unknown>/\*.*|[^\n]+)",
    _FLAGS,
)
_KIND_NAMES: tuple[PieceKind, ...] = ("data", "command", "wrapped", "code", "sql", "unknown")


class Piece(NamedTuple):
    kind: PieceKind
    line: int
    text: str  # With its semicolon, but not the `/`.


def split(text: str) -> Iterator[Piece]:
    """The statements and commands of a script whose lines end in LF."""
    position, line, counted = _past(_BETWEEN, text, 0), 1, 0
    while start := _START.match(text, position):
        kind = next(name for name in _KIND_NAMES if name == start.lastgroup)
        end = start.end()
        if kind in _BODIES:
            end = _past(_BODIES[kind], text, position if kind == "code" else end)
            end = max(end + text.startswith(";", end), start.end())
        line += text.count("\n", counted, position)
        counted = position
        yield Piece(kind, line, text[position:end].rstrip())
        position = _past(_BETWEEN, text, end)


def _past(pattern: re.Pattern[str], text: str, position: int) -> int:
    while found := pattern.match(text, position):
        position = found.end()
    return position
