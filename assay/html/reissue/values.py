"""One period's values, the keys that a plan asks for, and the JSON that holds them."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from decimal import Decimal
from enum import Enum
from typing import NamedTuple, Union

from assay.core.diagnostics import AssayError, Diagnostic, StrPath, Warn, error
from assay.html.reissue import plan as records
from assay.html.reissue.jsonfile import json_text, read_json
from assay.html.reissue.plan import ALLOW, PERIOD, SOURCE_PERIOD, Plan
from assay.html.structure import NEEDS_REVIEW

SCHEMA = "report-regeneration/new-data@1"
NO_CHARACTER = re.compile("[\0\ud800-\udfff]")  # JSON can spell these; a page or a path cannot.


class Word(Enum):
    KEEP = "keep"
    EMPTY = "empty"  # On purpose, unlike "", which is a value not yet entered.
    UNDECIDED = "undecided"


class File(NamedTuple):
    path: str  # From the folder of the values.


class Address(NamedTuple):
    url: str


Value = Union[str, Decimal, Word, File, Address]
Rows = list[dict[str, Value]]


class Values(NamedTuple):
    bindings: dict[str, Value]  # `PERIOD` and `SOURCE_PERIOD` among them.
    rows: dict[str, Rows | Value]
    allow: list[str]  # Old figures that may stand in the new report.
    file: str = ""
    lines: Mapping[str, int] = {}  # By key, in a sheet.


class Kind(Enum):
    TEXT = "text"
    DOUBT = "needs review"  # Text that need not be given, but is flagged if it is not.
    WORDING = "wording"
    FILE = "file"
    ROWS = "rows"


class Entry(NamedTuple):
    kind: Kind
    old: str
    context: str


def entries(plan: Plan) -> dict[str, Entry]:
    """Every key that the plan takes, in the order of the report."""
    found: dict[str, tuple[Kind, str]] = {}
    for field in plan.fields:
        if field.wording:
            found[field.wording] = Kind.WORDING, records.template_of(field.wanted)
        for slot in records.slots(field.wanted):
            doubtful = plan.bindings[slot.node].rebind_class == NEEDS_REVIEW
            if slot.key not in (PERIOD, SOURCE_PERIOD):
                kind, old = found.get(slot.key, (Kind.DOUBT, slot.text))
                found[slot.key] = kind if doubtful else Kind.TEXT, old  # One sure place needs it.
    found.update({resource.key: (Kind.FILE, "") for resource in plan.resources})
    found.update({sign.key: (Kind.DOUBT, "") for sign in plan.signs})
    found.update({group.key: (Kind.ROWS, "") for group in plan.groups})
    listed = {key: Entry(*found[key], plan.contexts.get(key, "")) for key in found}
    order = [key for key in plan.contexts if key in found]
    period = Entry(Kind.TEXT, plan.period.label or "", "The period, wherever the report names it")
    return {**({PERIOD: period} if period.old else {}), **{k: listed[k] for k in order}, **listed}


def current_values(plan: Plan, blank: bool = False) -> Values:
    """What the template holds. What is not plain text is left for a person to decide."""
    values = Values({}, {}, [])
    for key, entry in entries(plan).items():
        if entry.kind is Kind.TEXT:
            values.bindings[key] = "" if blank else entry.old or Word.EMPTY
        elif entry.kind is not Kind.ROWS:
            undecided = File("") if entry.kind is Kind.FILE else Word.UNDECIDED
            values.bindings[key] = "" if blank else undecided
    if source := plan.period.source or plan.period.label:
        values.bindings[SOURCE_PERIOD] = "" if blank else source
    for group in plan.groups:
        columns = list(records.keyed_columns(group))
        values.rows[group.key] = [
            {key: "" if blank else row[at] or Word.EMPTY for at, key in columns}
            for row in group.rows
        ]
    return values


def values_json(values: Values) -> str:
    bindings = {key: _stored(value) for key, value in values.bindings.items()}
    rows = {
        key: [{column: _stored(value) for column, value in row.items()} for row in table]
        if isinstance(table, list)
        else _stored(table)
        for key, table in values.rows.items()
    }
    period = {key: bindings.pop(key, None) for key in (PERIOD, SOURCE_PERIOD)}
    return json_text({"schema": SCHEMA, **period, "bindings": bindings, "rows": rows})


def _stored(value: Value) -> object:
    if isinstance(value, Word):
        return {"empty": True} if value is Word.EMPTY else {"keep": value is Word.KEEP}
    if isinstance(value, File):
        return {"file": value.path or None}
    return {"url": value.url} if isinstance(value, Address) else str(value)


def read_values_json(path: StrPath, warn: Warn) -> Values:
    file, stored = os.fspath(path), read_json(path, "bad-values", warn, Decimal)
    remedy = "start from the file that `assay html values` writes"
    if not isinstance(stored, dict) or not {"bindings", "rows"} & stored.keys():
        raise error(file, "bad-values", "this has no `bindings` and no `rows`", remedy)
    if stored.get("schema", SCHEMA) != SCHEMA:
        raise error(file, "bad-values", f"its schema is not {SCHEMA}", remedy)
    for name, kind in (("bindings", dict), ("rows", dict), (ALLOW, list)):
        if not isinstance(stored.setdefault(name, kind()), kind):
            cause = f"`{name}` is not {'a list' if kind is list else 'an object'}"
            raise error(file, "bad-values", cause, remedy)
    problems = []

    def value_of(key: str, given: object) -> Value:
        if (value := _value(given)) is None:
            cause = (
                f"{key} is not text, a number, or an object with `file`, `url`, `keep` or `empty`"
            )
            problems.append(Diagnostic(file, 0, "bad-value", cause, "give one of those"))
        return "" if value is None else value

    def table_of(key: str, given: object) -> Rows | Value:
        if not isinstance(given, list) or not all(isinstance(row, dict) for row in given):
            return File(given) if isinstance(given, str) else value_of(key, given)
        return [
            {name: value_of(records.cell_key(key, n, name), cell) for name, cell in row.items()}
            for n, row in enumerate(given)
        ]

    periods = {key: stored[key] for key in (PERIOD, SOURCE_PERIOD) if stored.get(key) is not None}
    bindings = {key: value_of(key, v) for key, v in {**stored["bindings"], **periods}.items()}
    rows = {key: table_of(key, table) for key, table in stored["rows"].items()}
    if problems:
        raise AssayError(*problems)
    return Values(bindings, rows, list(map(str, stored[ALLOW])), file)


def _value(given: object) -> Value | None:
    if given is None or isinstance(given, (str, Decimal)):
        return "" if given is None else given
    if type(given) is int:
        return Decimal(given)
    if not isinstance(given, dict) or len(given) != 1:
        return None
    ((name, inner),) = given.items()
    if name == "keep" and isinstance(inner, bool):
        return Word.KEEP if inner else Word.UNDECIDED
    if name in ("file", "url") and (inner is None or isinstance(inner, str)):
        return Address(inner) if name == "url" and inner else File(inner or "")
    return Word.EMPTY if name == "empty" and inner is True else None
