"""A TPTP problem's statements, as far as a runner needs them: includes, roles and language.

Formulas are not parsed. Whether they are well formed is for the provers to say.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from assay.core.diagnostics import Diagnostic, error
from assay.core.files import MB, identity, read_text
from assay.szs.ontology import Status

MAX_PROBLEM = 512 * MB  # With its includes.
MAX_INCLUDE_DEPTH = 50
MAX_INCLUDES = 10_000

# E takes a line that starts with `#` as a comment, and writes such lines itself.
_COMMENT = r"%[^\n]*|#(?<![^\n]#)[^\n]*|/\*.*?(?:\*/|\Z)"
# A quotation ends with its line, so that one stray mark does not hide the rest of the file.
_SINGLE = r"'[^'\\\n]*(?:\\.[^'\\\n]*)*'"
_DOUBLE = r'"[^"\\\n]*(?:\\.[^"\\\n]*)*"'
# A full stop also occurs in numbers, and in the modal operators `[.]` and `<.>`.
_TOKEN = re.compile(rf"{_COMMENT}|{_SINGLE}?|{_DOUBLE}?|\.(?![\d\]>])", re.DOTALL)
_NAME = rf"{_SINGLE}|[\w$+-]+"
_FORMULA = re.compile(rf"\s*(cnf|fof|tff|tcf|thf|tpi)\s*\(\s*({_NAME})\s*,\s*([a-z_]+)")
_INCLUDE = re.compile(r"\s*include\s*\(\s*'([^'\n]+)'\s*(?:,\s*\[([^\0]*)\]\s*)?(?:,\s*\*\s*)?\)")
_DECLARED = re.compile(r"^%+[ \t]*Status[ \t]*:[ \t]*([A-Za-z]+)", re.MULTILINE)
_INTERPRETED = re.compile(rf"{_SINGLE}?|(?<![\w$])(\d|\$(?!true\b|false\b))")
_QUOTED_WORD = re.compile(r"'([a-z][A-Za-z0-9_]*)'")
_KEYWORDS = frozenset({"cnf", "fof", "tff", "tcf", "thf", "tpi", "include"})
_LANGUAGE = {"tcf": "tff", "tpi": "fof"}


class Statement(NamedTuple):
    text: str  # With the comments before it.
    language: str | None = None  # None for an include, and for what we cannot read.
    name: str | None = None
    role: str | None = None
    is_interpreted: bool = False  # It has a number, or a defined symbol such as `$distinct`.
    include: str | None = None
    selection: frozenset[str] | None = None  # The only formulas that an include takes.


class Expansion:
    """A problem with each include replaced by the formulas that it names."""

    def __init__(self, path: str, text: str, roots: Sequence[str], fall_back: bool) -> None:
        """An include is sought in `roots`, beside its file, then perhaps above the problem."""
        self._roots = roots
        self._above = _nearest_with_axioms(path) if fall_back else []
        self._size, self._includes = len(text), 0
        self.missing: Diagnostic | None = None  # The first include or formula that is not there.
        self.statements = list(self._expand([path], split_statements(text)))

    def _expand(self, chain: list[str], statements: Sequence[Statement]) -> Iterator[Statement]:
        for at, statement in enumerate(statements):
            if statement.include is None:
                yield statement
            elif found := self._find(statement.include, chain[-1]):
                yield Statement(f"{statement.text[: _code_start(statement.text)]}\n")
                wanted, seen = statement.selection or frozenset(), set()
                for each in self._expand([*chain, found], self._load(found, chain)):
                    if not wanted or each.name in wanted or not each.name:
                        seen.add(each.name)
                        yield each
                yield Statement("\n")  # The included file may end in a comment.
                if absent := sorted(name for name in wanted if name not in seen):
                    cause = f"the include {statement.include!r} has no formula {absent[0]!r}"
                    self._miss(chain[-1], statements, at, cause, "correct the name")
            else:
                cause = f"the include {statement.include!r} was not found"
                self._miss(chain[-1], statements, at, cause, "name its folder with --tptp-root")
                yield statement

    def _miss(
        self, path: str, statements: Sequence[Statement], at: int, cause: str, remedy: str
    ) -> None:
        if self.missing is None:
            line = 1 + sum(statement.text.count("\n") for statement in statements[: at + 1])
            self.missing = Diagnostic(path, line, "include-not-found", cause, remedy)

    def _find(self, name: str, includer: str) -> str | None:
        folders = [*self._roots, os.path.dirname(includer), *self._above]
        return next(filter(os.path.isfile, (os.path.join(each, name) for each in folders)), None)

    def _load(self, path: str, chain: Sequence[str]) -> Sequence[Statement]:
        status = os.stat(path)
        self._size += status.st_size
        self._includes += 1
        if len(chain) > MAX_INCLUDE_DEPTH or identity(path) in map(identity, chain):
            cause = f"{path} includes itself, or lies over {MAX_INCLUDE_DEPTH} includes deep"
            raise error(chain[0], "include-loop", cause, "remove an include")
        if self._size > MAX_PROBLEM or self._includes > MAX_INCLUDES:
            cause = f"its includes pass {MAX_PROBLEM // MB} MB or {MAX_INCLUDES:,} files"
            raise error(chain[0], "too-large", cause, "select the axioms that it needs")
        return _statements_of(os.path.realpath(path), status.st_mtime_ns, status.st_size)


def split_statements(text: str) -> list[Statement]:
    """Every statement in order. Their texts add up to `text`."""
    statements = []
    start = done = 0
    code: list[str] = []
    for token in _TOKEN.finditer(text):
        if token[0][0] in "%#/":
            code.append(text[done : token.start()])
            done = token.end()
        elif token[0] == ".":
            code.append(text[done : token.start()])
            statements.append(_statement(text[start : token.end()], " ".join(code)))
            start = done = token.end()
            code = []
    return [*statements, _statement(text[start:], " ".join([*code, text[done:]]))]


def spelled_alike(text: str) -> str:
    """`text` with `p` for `'p'` if it has both. They are one symbol, but E 2.6 reads two."""
    if not _QUOTED_WORD.search(text):
        return text
    bare = set(re.findall(r"\w+", _TOKEN.sub(" ", text))) - _KEYWORDS

    def respelled(token: re.Match[str]) -> str:
        quoted = _QUOTED_WORD.fullmatch(token[0])
        return quoted[1] if quoted and quoted[1] in bare else token[0]

    return _TOKEN.sub(respelled, text)


def declared_status(text: str) -> Status | None:
    """The `% Status :` of the header, which is the comments before the first statement."""
    found = _DECLARED.search(text, 0, _code_start(text))
    return Status(found[1]) if found else None


def _statement(text: str, code: str) -> Statement:
    if found := _FORMULA.match(code):
        language, name, role = _LANGUAGE.get(found[1], found[1]), found[2].strip("'"), found[3]
        return Statement(text, language, name, role, any(_INTERPRETED.findall(code, found.end())))
    if found := _INCLUDE.match(code):
        names = frozenset(name.strip("'") for name in re.findall(_NAME, found[2] or ""))
        return Statement(text, include=found[1], selection=names or None)
    return Statement(text)


def _code_start(text: str) -> int:
    for token in re.finditer(rf"{_COMMENT}|(\S)", text, re.DOTALL):
        if token[1]:
            return token.start()
    return len(text)


@lru_cache(maxsize=8)  # Neighbouring problems share their axioms.
def _statements_of(path: str, modified: int, size: int) -> Sequence[Statement]:
    return split_statements(read_text(path, MAX_PROBLEM))


def _nearest_with_axioms(path: str) -> list[str]:
    folder = os.path.abspath(path)
    while folder != os.path.dirname(folder):
        folder = os.path.dirname(folder)
        if os.path.isdir(os.path.join(folder, "Axioms")):
            return [folder]
    return []
