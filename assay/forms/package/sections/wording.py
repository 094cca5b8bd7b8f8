"""Words for the values that several sections show: permissions, properties, mappings."""

from __future__ import annotations

from collections.abc import Mapping

from assay.forms.evidence import ColumnMapping, CrudOp, Message, Parent, Permission
from assay.forms.package import markdown as md
from assay.forms.package.markdown import Markdown

Crud = Mapping[CrudOp, Permission]

_EFFECTIVE = {"yes": "{}", "conditional": "{} (conditional)", "unknown": "{} (unknown)"}
_DECLARED = {"yes": "{}", "no": "no {}"}


def design_crud(crud: Crud) -> str:
    """What the object itself declares."""
    declared = [_DECLARED[p.design].format(op) for op, p in crud.items() if p.design != "unset"]
    return ", ".join(declared) or ("not set" if crud else "")


def inherited_crud(crud: Crud) -> str:
    known = [
        _DECLARED[p.inherited].format(op) for op, p in crud.items() if p.inherited in _DECLARED
    ]
    unknown = [op for op, p in crud.items() if p.inherited == "unknown"]
    if unknown:
        known.append("unknown" if len(unknown) == len(crud) else f"{', '.join(unknown)} unknown")
    return ", ".join(known)


def effective_crud(crud: Crud) -> str:
    """What a user can do, with operations of one standing together."""
    standings = []
    for standing, pattern in _EFFECTIVE.items():
        if operations := [op for op, p in crud.items() if p.effective == standing]:
            standings.append(pattern.format(", ".join(operations)))
    return "; ".join(standings) or ("none" if crud else "")


def runtime_crud(crud: Crud) -> Markdown:
    """The properties that code changes. Section 14 says where."""
    changed = (override.property for p in crud.values() for override in p.runtime)
    return md.codes(changed)


def crud_reasons(crud: Crud) -> Markdown:
    reasons: dict[str, list[str]] = {}
    for operation, permission in crud.items():
        if permission.reason:
            reasons.setdefault(permission.reason, []).append(operation)
    return md.lines(f"{', '.join(operations)}: {why}" for why, operations in reasons.items())


def properties(values: Mapping[str, str]) -> Markdown:
    return md.join((md.fill("{} {}", name, md.code(v)) for name, v in values.items() if v), "; ")


def parent(origin: Parent | None) -> Markdown:
    if origin is None:
        return md.NOTHING
    return md.words(
        md.code(origin.name),
        md.optional("in {}", md.code(origin.file or origin.module)),
        "" if origin.supplied else "(not supplied)",
    )


def flag(value: bool | None, word: str, when: bool = True) -> str:
    """`word` if `value` is `when`. None is what only a missing parent could tell."""
    return word if value is when else ""


def column(mapping: ColumnMapping) -> Markdown:
    name = f"{mapping.table}.{mapping.column}"
    return md.code(f"{name} ({mapping.data_type})" if mapping.data_type else name)


def message_words(message: Message) -> Markdown:
    return md.words(md.code(message.code), md.quoted(message.text)) or Markdown("*no text*")
