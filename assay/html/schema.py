"""Checks JSON against the schemas in `schemas/`, with the part of JSON Schema 2020-12 they use.

A keyword that is not implemented is an error in the schema, never a check passed over. A `$ref` is
followed from a work list, so a graph may nest deeper than Python recurses; for that reason it may
not stand under `if` or `not`.
"""

from __future__ import annotations

import json
import os
import re
from collections.abc import Mapping
from functools import cache
from typing import Any, Callable, Optional

Schema = Mapping[str, Any]
Pending = list[tuple[str, object]]  # A definition's name, and a value still to be held against it.
Check = Callable[[Any, Pending], Optional[str]]  # It returns what is wrong.

_TYPES: dict[str, tuple[type, ...]] = {
    "object": (dict,),
    "array": (list,),
    "string": (str,),
    "number": (int, float),
    "integer": (int,),
    "boolean": (bool,),
    "null": (type(None),),
}
_NOTES = {"$schema", "$id", "$defs", "title", "description"}
_OBJECT_KEYWORDS = {"properties", "required", "additionalProperties"}


def first_violation(value: object, schema_name: str) -> str | None:
    """What is wrong with `value` by `schemas/<schema_name>.schema.json`; None if it is valid."""
    checks = _load(schema_name)
    pending: Pending = [("", value)]
    while pending:
        name, part = pending.pop()
        if problem := checks[name](part, pending):
            return f"{_path_to(part, value)}{problem}".lstrip(".: ")
    return None


@cache
def _load(name: str) -> dict[str, Check]:
    path = os.path.join(os.path.dirname(__file__), "schemas", f"{name}.schema.json")
    with open(path, encoding="utf-8") as file:
        schema = json.load(file)
    parts = {"": schema, **schema.get("$defs", {})}
    return {key: _compile(part) for key, part in parts.items()}


def _path_to(part: object, whole: object) -> str:
    pending = [("", whole)]
    while True:
        path, value = pending.pop()
        if value is part:
            return path
        if isinstance(value, dict):
            pending += [(f"{path}.{key}", item) for key, item in value.items()]
        elif isinstance(value, list):
            pending += [(f"{path}[{n}]", item) for n, item in enumerate(value)]


def _compile(schema: Schema) -> Check:
    keywords = [key for key in schema if key not in _NOTES | _OBJECT_KEYWORDS | {"then", "else"}]
    checks = [_KEYWORDS[key](schema) for key in keywords]
    if not _OBJECT_KEYWORDS.isdisjoint(schema):
        checks.insert("type" in keywords, _object(schema))
    return _all(checks)


def _all(checks: list[Check]) -> Check:
    def check(value: object, pending: Pending) -> str | None:
        for one in checks:
            if problem := one(value, pending):
                return problem
        return None

    return checks[0] if len(checks) == 1 else check


def _object(schema: Schema) -> Check:
    properties = {key: _compile(part) for key, part in schema.get("properties", {}).items()}
    required = set(schema.get("required", ()))
    extra = schema.get("additionalProperties", True)
    other = _compile(extra) if isinstance(extra, dict) else None

    def check(value: object, pending: Pending) -> str | None:
        if not isinstance(value, dict):
            return None
        if not required <= value.keys():
            return f": the key {min(required - value.keys())!r} is missing"
        for key in properties if extra is True else value:
            if one := properties.get(key, other):
                if key in value and (problem := one(value[key], pending)):
                    return f".{key}{problem}"
            else:
                return f": the key {key!r} is not allowed"
        return None

    return check


def _type(schema: Schema) -> Check:
    names = [schema["type"]] if isinstance(schema["type"], str) else schema["type"]
    types = {one for name in names for one in _TYPES[name]}
    problem = f": it must be of type {' or '.join(names)}"
    return lambda value, _: None if type(value) in types else problem


def _one_of(allowed: list[object]) -> Check:
    problem = f": it must be {' or '.join(map(json.dumps, allowed))}"
    types = set(map(type, allowed))  # To Python, 1 equals True.
    return lambda value, _: None if value in allowed and type(value) in types else problem


def _holds(types: tuple[type, ...], test: Callable[[Any], object], demand: str) -> Check:
    problem = f": it must {demand}"
    return lambda value, _: problem if type(value) in types and not test(value) else None


def _items(schema: Schema) -> Check:
    one = _compile(schema["items"])

    def check(value: object, pending: Pending) -> str | None:
        for number, item in enumerate(value) if isinstance(value, list) else ():
            if problem := one(item, pending):
                return f"[{number}]{problem}"
        return None

    return check


def _reference(schema: Schema) -> Check:
    name = schema["$ref"].removeprefix("#/$defs/")
    return lambda value, pending: pending.append((name, value))


def _negation(schema: Schema) -> Check:
    forbidden = _compile(schema["not"])
    problem = f": it must not match {json.dumps(schema['not'])}"
    return lambda value, _: None if forbidden(value, []) else problem


def _condition(schema: Schema) -> Check:
    test, then, otherwise = (_compile(schema.get(key, {})) for key in ("if", "then", "else"))
    return lambda value, pending: (otherwise if test(value, []) else then)(value, pending)


def _minimum(schema: Schema) -> Check:
    least = schema["minimum"]
    return _holds(_TYPES["number"], lambda number: number >= least, f"be at least {least}")


def _maximum(schema: Schema) -> Check:
    most = schema["maximum"]
    return _holds(_TYPES["number"], lambda number: number <= most, f"be at most {most}")


def _min_length(schema: Schema) -> Check:
    least = schema["minLength"]
    return _holds((str,), lambda text: len(text) >= least, f"have {least} or more characters")


_KEYWORDS: dict[str, Callable[[Schema], Check]] = {
    "type": _type,
    "enum": lambda schema: _one_of(schema["enum"]),
    "const": lambda schema: _one_of([schema["const"]]),
    "minimum": _minimum,
    "maximum": _maximum,
    "minLength": _min_length,
    "pattern": lambda s: _holds((str,), re.compile(s["pattern"]).search, f"match {s['pattern']}"),
    "items": _items,
    "$ref": _reference,
    "allOf": lambda schema: _all([_compile(part) for part in schema["allOf"]]),
    "not": _negation,
    "if": _condition,
}
