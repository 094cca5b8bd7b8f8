"""What fills each region of the documents. The templates call these modules by name."""

from assay.forms.package.sections import (
    accounts,
    behavior,
    data,
    fields,
    glossary,
    history,
    ledger,
    model,
    operations,
    overview,
    references,
    routines,
    rules,
    screen,
    unknowns,
)

__all__ = [
    "accounts",
    "behavior",
    "data",
    "fields",
    "glossary",
    "history",
    "ledger",
    "model",
    "operations",
    "overview",
    "references",
    "routines",
    "rules",
    "screen",
    "unknowns",
]
