"""Following a use of a view or synonym down to the tables and columns behind it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import get_args

from msgspec.structs import replace

from assay.forms.analysis.database.schema import Schema
from assay.forms.analysis.digests import Digests
from assay.forms.analysis.digests.records import Query
from assay.forms.estate.records import Mention
from assay.forms.evidence.code import WriteOp
from assay.forms.plsql.ddl.records import Table, View
from assay.forms.plsql.lexer import Tokens

_MAX_DEPTH = 30
_WRITES = get_args(WriteOp)
_Columns = dict[str, list[str]]  # By the table's name as the view writes it.


class Lineage:
    def __init__(self, schema: Schema, digests: Digests) -> None:
        self.schema = schema
        self.digests = digests
        self._views: dict[str, _ViewColumns] = {}

    def name_of(self, written: str) -> str:
        """The name under which the estate lists a table: its definition's, where it has one."""
        found = self.schema.resolve(written)
        return found.relation.qualified if found.relation else found.name

    def follow(self, mention: Mention, owner: str | None = None) -> Iterator[Mention]:
        """`mention` under its full name, then once more for each thing behind that name."""
        pending = [(mention, owner)]
        seen = set()
        for each, schema in pending:
            found = self.schema.resolve(each.name, schema)
            relation = found.relation
            for synonym in found.via:
                name = synonym.name if synonym.public else synonym.qualified
                if name != (relation.qualified if relation else found.name):
                    yield replace(each, name=name)
                    each = replace(each, through=(*each.through, name))
            each = replace(each, name=relation.qualified if relation else found.name)
            each = _starred(each, relation)
            identity = each.name, each.action, each.columns, each.filters
            if identity in seen:
                continue
            seen.add(identity)
            yield each
            if isinstance(relation, View) and len(each.through) < _MAX_DEPTH:
                pending += [(base, relation.schema) for base in self._behind(each, relation)]

    def _behind(self, mention: Mention, view: View) -> Iterator[Mention]:
        if view.qualified not in self._views:
            self._views[view.qualified] = _ViewColumns(view, self.schema, self.digests)
        columns = self._views[view.qualified]
        mention = replace(mention, through=(*mention.through, view.qualified))
        shown, filters = columns.behind(mention.columns), columns.behind(mention.filters)
        if mention.action not in _WRITES:
            tables = list(view.depends_on if mention.kind == "table" else shown)
        else:  # Which table of a join takes a write is known only from the columns that it sets.
            whole = columns.behind(tuple(column.name for column in view.columns))
            tables = list(shown or whole or view.depends_on)
            if len(tables) > 1 or view.kind != "view" or self._has_own_writer(view):
                return
        decides = mention.kind == "table" and mention.action != "insert"
        for table in tables:
            read = filters.get(table, []) + (columns.filters.get(table, []) if decides else [])
            named = tuple(dict.fromkeys(shown.get(table, ())))
            yield replace(mention, name=table, columns=named, filters=tuple(dict.fromkeys(read)))

    def _has_own_writer(self, view: View) -> bool:
        triggers = self.schema.catalogue.triggers_on(view)
        return any(trigger.timing == "instead of" and trigger.enabled for trigger in triggers)


def _starred(mention: Mention, relation: Table | View | None) -> Mention:
    """`*`, or an INSERT with no list, stands for every column that the DDL gives."""
    if relation is None or "*" not in (*mention.columns, *mention.filters):
        return mention
    every = [column.name for column in relation.columns] or ["*"]
    columns, filters = (
        tuple(dict.fromkeys(new for name in names for new in (every if name == "*" else [name])))
        for names in (mention.columns, mention.filters)
    )
    note = mention.note or "every column"
    return replace(mention, columns=columns, filters=filters, note=note)


class _ViewColumns:
    """The base columns that each column of a view shows or computes from, and the rest."""

    def __init__(self, view: View, schema: Schema, digests: Digests) -> None:
        self._view = view
        self._owners: dict[str, list[str]] = {}
        for routine in digests.query(view.query).routines:
            queries = (event for event in routine.events if isinstance(event, Query))
            for use in (use for query in queries for use in query.columns):
                tables = list(use.tables)
                if len(tables) > 1:
                    tables = [t for t in tables if schema.has_column(t, use.name, view.schema)]
                if len(tables) == 1 and tables[0] not in self._owners.setdefault(use.name, []):
                    self._owners[use.name].append(tables[0])
        self.filters: _Columns = {}  # Those that decide which rows the view has.
        for name in self._names_outside_the_select_list():
            for table in self._owners.get(name, ()):
                self.filters.setdefault(table, []).append(name)

    def behind(self, names: tuple[str, ...]) -> _Columns:
        columns = {column.name: column for column in self._view.columns}
        found: _Columns = {}
        for name in names:
            column = columns.get(name) or columns.get("*")
            if column and column.table and column.column:
                base = name if column.column == "*" else column.column
                found.setdefault(column.table, []).append(base)
            elif column:
                for word in dict.fromkeys(Tokens(column.expression or column.column or "").keys):
                    for table in self._owners.get(word.strip('"'), ()):
                        found.setdefault(table, []).append(word.strip('"'))
        return found

    def _names_outside_the_select_list(self) -> dict[str, None]:
        tokens, index = Tokens(self._view.query), 0
        while index < tokens.count and tokens.keys[index] != "FROM":
            index = tokens.closing(index) + 1 if tokens.keys[index] == "(" else index + 1
        return dict.fromkeys(key.strip('"') for key in tokens.keys[index:])
