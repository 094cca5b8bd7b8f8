"""Following a use of a view or synonym down to the tables and columns behind it."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec.structs import replace

from assay.forms.analysis.database.schema import Schema
from assay.forms.analysis.digests import Digests
from assay.forms.analysis.digests.records import Query
from assay.forms.estate.records import Mention
from assay.forms.plsql.ddl.records import View
from assay.forms.plsql.lexer import Tokens

_MAX_DEPTH = 30
_Columns = dict[str, list[str]]  # By the table's name as the view writes it.


class Lineage:
    def __init__(self, schema: Schema, digests: Digests) -> None:
        self._schema = schema
        self._digests = digests
        self._views: dict[str, _ViewColumns] = {}

    def name_of(self, written: str) -> str:
        """The name under which the estate lists a table: its definition's, where it has one."""
        found = self._schema.resolve(written)
        return found.relation.qualified if found.relation else found.name

    def follow(self, mention: Mention, owner: str | None = None) -> Iterator[Mention]:
        """`mention` under its full name, then once more for each thing behind that name."""
        pending = [(mention, owner)]
        seen = set()
        for each, schema in pending:
            found = self._schema.resolve(each.name, schema)
            relation = found.relation
            for synonym in found.via:
                name = synonym.name if synonym.public else synonym.qualified
                if name != (relation.qualified if relation else found.name):
                    yield replace(each, name=name)
                    each = replace(each, through=(*each.through, name))
            each = replace(each, name=relation.qualified if relation else found.name)
            identity = each.name, each.action, each.columns, each.filters
            if identity in seen:
                continue
            seen.add(identity)
            yield each
            if isinstance(relation, View) and len(each.through) < _MAX_DEPTH:
                pending += [(base, relation.schema) for base in self._behind(each, relation)]

    def _behind(self, mention: Mention, view: View) -> Iterator[Mention]:
        if view.qualified not in self._views:
            self._views[view.qualified] = _ViewColumns(view, self._schema, self._digests)
        columns = self._views[view.qualified]
        mention = replace(mention, through=(*mention.through, view.qualified))
        shown = columns.behind(mention.columns)
        if mention.action == "select":
            for table in view.depends_on:
                read = shown.get(table, [])
                if mention.kind == "table":
                    read = read + columns.filters.get(table, [])
                if read or mention.kind == "table":
                    yield replace(mention, name=table, columns=tuple(dict.fromkeys(read)))
        elif view.kind == "view" and not self._has_own_writer(view):
            # Which table of a join takes a write is known only from the columns that it sets.
            whole = columns.behind(tuple(column.name for column in view.columns))
            tables = shown or whole or view.depends_on
            filters = columns.behind(mention.filters)
            for table in tables if len(tables) == 1 else ():
                yield replace(
                    mention,
                    name=table,
                    columns=tuple(shown.get(table, ())),
                    filters=tuple(filters.get(table, ())),
                )

    def _has_own_writer(self, view: View) -> bool:
        triggers = self._schema.catalogue.triggers_on(view)
        return any(trigger.timing == "instead of" and trigger.enabled for trigger in triggers)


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
