"""Finding problems, and reading from each what a prover's output does not show.

Every prover is given the same text: UTF-8, with its includes written in. Provers differ over where
they seek an include, and some ignore its selection of formulas. A comment or `echo` that reads as a
Success is left out, so that a prover cannot repeat it.
"""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Iterable
from typing import NamedTuple

from assay.core.diagnostics import AssayError, Diagnostic, StrPath, Warn, error, from_os_error
from assay.core.files import read_bytes
from assay.core.text import decode, unix_newlines
from assay.szs.classify import iter_inputs
from assay.szs.ontology import Status
from assay.szs.output.claims import read_line
from assay.szs.output.scan import LINE_READ
from assay.szs.runner import tptp
from assay.szs.runner.provers import SMT_LIB, TPTP_LANGUAGES

_SMT_EXTENSIONS = (".smt2", ".smt")
_TPTP_EXTENSIONS = (".p", ".tptp", ".fof", ".tff", ".thf")
_TPTP_COMMENT = re.compile(r"^[ \t]*[%#](?!.*\*/).*", re.MULTILINE)
_SMT_TOKEN = re.compile(
    r'(?P<comment>;[^\n]*)|"[^"]*"?|\|[^|]*\|?|(?P<query>\(\s*check-sat)'
    r"|\(\s*set-info\s+:status\s+(?P<status>\w+)\s*\)"
    r'|\(\s*echo\s+"(?P<echo>[^"]*)"\s*\)'
)
_SMT_STATUSES = {"sat": Status("satisfiable"), "unsat": Status("unsatisfiable")}
_GOAL_ROLES = ("conjecture", "question")
# SPASS passes over a formula of any other role in silence.
_PREMISE_ROLES = ("axiom", "hypothesis", "definition", "assumption", "lemma", "theorem")
_READ_BY_SPASS = {
    "fof": (*_PREMISE_ROLES, "conjecture"),
    "cnf": (*_PREMISE_ROLES, "negated_conjecture"),
}


class Problem(NamedTuple):
    path: str
    language: str | None = None  # None if the file cannot be used; `fault` says why.
    sha256: str | None = None
    prepared: bytes | None = None  # What provers are given, where that is not the file itself.
    conjectures: int | None = None  # Of TPTP.
    spass_misreads: bool = False  # It would miss a formula, or what a symbol means.
    queries: int = 1  # Of SMT-LIB.
    declared: Status | None = None
    fault: Diagnostic | None = None

    @property
    def name(self) -> str:
        return os.path.splitext(os.path.basename(self.path))[0]


def find_problems(paths: Iterable[StrPath], warn: Warn) -> list[str]:
    """The named files, and the TPTP and SMT-LIB files of the named folders, each once."""
    roots = [os.fspath(path) for path in paths]
    found: dict[str, str] = {}
    for root in roots:
        for path in iter_inputs(root, warn):
            extension = os.path.splitext(path)[1].lower()
            if path == root and extension == ".ax":
                cause = "an .ax file holds axioms and is not a problem, so it was not run"
                warn(Diagnostic(path, 0, "not-a-problem", cause, "name a problem that includes it"))
            elif path == root or extension in _TPTP_EXTENSIONS + _SMT_EXTENSIONS:
                found.setdefault(os.path.abspath(path), path)
    if not found:
        cause = "there is no problem here"
        raise error(roots[0] if roots else ".", "no-input", cause, "name .p, .tptp or .smt2 files")
    if not any(map(os.path.isfile, found.values())):
        raise AssayError(*filter(None, (read_problem(path, None).fault for path in found.values())))
    return list(found.values())


def read_problem(path: str, tptp_root: str | None) -> Problem:
    try:
        data = read_bytes(path, tptp.MAX_PROBLEM)
        text = unix_newlines(decode(data).text)
        problem, posed = _smt(path, text) if _is_smt(path, text) else _tptp(path, text, tptp_root)
    except OSError as failure:
        return Problem(path, fault=from_os_error(failure, path).diagnostics[0])
    except AssayError as failure:
        return Problem(path, fault=failure.diagnostics[0])
    prepared = posed.encode("utf-8", "replace")
    digest = hashlib.sha256(prepared + (problem.declared or "").encode()).hexdigest()
    return problem._replace(sha256=digest, prepared=None if prepared == data else prepared)


def _reads_as_success(text: str) -> bool:
    lines = text.encode("utf-8", "replace").splitlines()
    return any(says.is_success for line in lines for _, says in read_line(line[:LINE_READ]))


def _is_smt(path: str, text: str) -> bool:
    if path.lower().endswith(_SMT_EXTENSIONS + _TPTP_EXTENSIONS):
        return path.lower().endswith(_SMT_EXTENSIONS)
    return text.lstrip().startswith((";", "("))


def _smt(path: str, text: str) -> tuple[Problem, str]:
    """The declared status is withheld from provers: cvc5 aborts rather than contradict it."""
    queries, declared = 0, []

    def visit(token: re.Match[str]) -> str:
        nonlocal queries
        queries += bool(token["query"])
        if token["status"]:
            declared.append(_SMT_STATUSES.get(token["status"]))
        if token["status"] or _reads_as_success(token["comment"] or token["echo"] or ""):
            return "\n" * token[0].count("\n")
        return token[0]

    posed = _SMT_TOKEN.sub(visit, text)
    status = declared[0] if len(declared) == queries == 1 else None
    return Problem(path, SMT_LIB, queries=queries, declared=status), posed


def _tptp(path: str, text: str, root: str | None) -> tuple[Problem, str]:
    roots = list(filter(None, [root or os.environ.get("TPTP")]))
    expansion = tptp.Expansion(path, text, roots, fall_back=root is None)
    statements = expansion.statements
    languages = {each.language for each in statements if each.language}
    if not (languages or expansion.missing or path.lower().endswith(_TPTP_EXTENSIONS)):
        cause = "this is neither TPTP nor SMT-LIB"
        raise error(path, "not-a-problem", cause, "name .p, .tptp or .smt2 files")
    problem = Problem(
        path,
        max(languages, key=TPTP_LANGUAGES.index, default="fof"),
        conjectures=sum(each.role in _GOAL_ROLES for each in statements),
        spass_misreads=any(
            each.is_interpreted or each.role not in _READ_BY_SPASS.get(each.language, ())
            for each in statements
            if each.language
        ),
        declared=tptp.declared_status(text),
        fault=expansion.missing,
    )
    posed = tptp.spelled_alike("".join(each.text for each in statements))
    return problem, _TPTP_COMMENT.sub(lambda m: "" if _reads_as_success(m[0]) else m[0], posed)
