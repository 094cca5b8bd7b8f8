"""The overview, and a page for each answer across modules."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from assay.forms.estate.answers import Answers, TableEntry
from assay.forms.estate.inventory import InventoryRow
from assay.forms.estate.site.graph import components, lay_out
from assay.forms.estate.site.rendering import render

MATRIX_WIDTH = 24  # Forms in one grid. More grids follow, each with only the tables that it uses.


class Section(NamedTuple):
    name: str  # Of its template and its page.
    title: str
    group: str = ""

    @property
    def page(self) -> str:
        return "index.html" if self.name == "overview" else f"answers/{self.name}.html"


SECTIONS = (
    Section("overview", "Overview"),
    Section("modules", "Modules", "Browse"),
    Section("tables", "Tables"),
    Section("shared", "Libraries"),
    Section("calls", "Form calls", "Across modules"),
    Section("crud", "CRUD matrix"),
    Section("globals", "Globals"),
    Section("unreached", "Unreached code"),
    Section("copies", "Copied code"),
    Section("missing", "Missing sources", "Evidence"),
    Section("sources", "Inventory"),
)


def render_section(section: Section, answers: Answers, inventory: list[InventoryRow]) -> str:
    context: dict[str, object] = {}
    if section.name in ("overview", "calls"):
        groups = components((call.place.module, call.called) for call in answers.calls)
        context["groups"] = [(lay_out(group), group) for group in groups]
    if section.name == "overview":
        used = (table for table in answers.tables if table.operations)
        context["busiest"] = sorted(used, key=lambda table: -len(table.operations))[:7]
    if section.name == "crud":
        context["grids"] = list(_iter_grids(answers))
    return render(
        f"answers/{section.name}",
        answers=answers,
        inventory=inventory,
        compiled=[module for module in answers.modules if module.size],
        titles={module.module: module.title for module in answers.modules},
        **context,
    )


def _iter_grids(answers: Answers) -> Iterator[tuple[list[str], list[TableEntry]]]:
    used: dict[str, list[TableEntry]] = {module.module: [] for module in answers.modules}
    for table in answers.tables:
        for form in table.operations:
            used[form].append(table)
    forms = [form for form, tables in used.items() if tables]
    for start in range(0, len(forms), MATRIX_WIDTH):
        shown = forms[start : start + MATRIX_WIDTH]
        tables = {table.name: table for form in shown for table in used[form]}
        yield shown, [tables[name] for name in sorted(tables)]
