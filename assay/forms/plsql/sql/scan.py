"""One pass over a SQL statement that notes its clauses, scopes, sources and writes.

The scan finds the statement's end itself, and never raises. It is no validator: it reports a
missing table, value or parenthesis, and accepts the rest of what Oracle might refuse.
"""

from __future__ import annotations

from typing import Callable

from assay.forms.plsql.lexer import UNKNOWN, Tokens, is_number, is_string
from assay.forms.plsql.sql.model import Scope, Source, Span, TableMention, Write
from assay.forms.plsql.sql.values import ROLES, Values
from assay.forms.plsql.syntax import TableOperation
from assay.forms.plsql.words import SQL_OPERATORS, words

MAX_JOINED = 250  # An unqualified column is compared with each.

_KINDS = words("SELECT INSERT UPDATE DELETE MERGE LOCK")
_SET_OPERATORS = words("UNION INTERSECT MINUS EXCEPT")
_NOT_ALIASES = words(
    "AS CROSS FULL INNER LEFT NATURAL OUTER RIGHT LOG MODEL PIVOT UNPIVOT MATCH_RECOGNIZE VERSIONS"
    " PARTITION SUBPARTITION SAMPLE"
)
_DUAL = ("DUAL", "SYS.DUAL", "PUBLIC.DUAL")
_FOREIGN = words("; := IF ELSIF LOOP BEGIN DECLARE EXCEPTION COMMIT") | {""}


class Scan(Values):
    def __init__(self, tokens: Tokens, start: int) -> None:
        super().__init__(tokens, start)
        self.kind = self.key.lower() if self.key in _KINDS else "select"
        self.tables: list[TableMention] = []
        self.writes: list[Write] = []
        self.target = Source()
        self.with_names: dict[str, Source] = {}
        self.with_clause: Span = (0, 0)
        self.outputs: list[Span] | None = None
        self.traces_outputs = True
        self.into: int | None = None
        self.where: Span | None = None
        self.current_of: str | None = None
        self.for_update = False

    def begin_clause(self, table: str | None, alias: str | None) -> None:
        """Read the text as a clause of a query on `table`."""
        self.kind = "clause"
        self.target = Source(table or "", alias)
        self.root.sources.append(self.target)
        if self.key not in ("WHERE", "ORDER", ""):
            self.frame.clause, self.where = "where", (self.at, self.at)

    def run(self) -> int:
        """Read the statement, and return the index after it."""
        keys, names = self.keys, self.names
        if self.kind != "clause" and self.key not in _KINDS and self.key not in ("WITH", "("):
            self.complain("a SQL statement")
        while not self.stopped:
            key = keys[self.at]
            read = _READERS.get(key)
            if read is not None:
                read(self)
            elif key in names:
                self.word()
            else:
                self.at += 1
                self.after_value = is_string(key) or is_number(key) or key == "?"
        if self.outer:
            self.complain(")")
            self.frame = self.outer[0]
        self._end_query()
        return self.at

    def _enter(self, clause: str, keywords: int = 1) -> None:
        """End the current clause, and move past the keywords of the next."""
        frame = self.frame
        if frame.clause in ROLES and not self.after_value:
            self.complain("a value")
        self.end_entry()
        if frame.clause == "where" and self.where and self.where[0] == self.where[1]:
            self.where = self.where if self.outer else (self.where[0], self.at)
        frame.entries, frame.clause = None, clause
        self.at += keywords
        self.after_value = False

    def _end_query(self) -> None:
        frame = self.frame
        if frame.clause == "select" and frame.scope is not self.root:
            self.complain("FROM")
        self._enter("end", 0)

    def _open(self) -> None:
        if self.take_all("(", "+", ")"):
            return
        clause = self.frame.clause
        if self.keys[self.at + 1] in ("SELECT", "WITH") or clause in ("start", "target"):
            self.push("start", is_query=True)
        else:
            self.push(clause, is_query=False)

    def _close(self) -> None:
        if not self.outer:
            self.stop()
            return
        frame = self.frame
        if frame.is_query:
            self._end_query()
        self.end_entry()
        self.frame = self.outer.pop()
        self.value()
        if self.frame.clause == "start":  # `(SELECT ...) UNION ...`
            self.frame.first = self.frame.first or frame.first
        if frame.source is not None:
            self._close_source(frame.source, frame.first, frame.opened_at)

    def _close_source(self, source: Source, query: Scope | None, opened_at: int) -> None:
        source.query = query
        if self.frame.clause == "with":
            return
        source.span = (opened_at, self.at)
        source.alias = self._alias()
        if source is self.target and query is not None and len(query.sources) == 1:
            source.table, source.query = query.sources[0].table, None  # UPDATE (SELECT ...)

    def _comma(self) -> None:
        frame = self.frame
        if frame.entries is not None and not self.after_value:
            self.complain("a value")
        self.end_entry()
        self.operator()
        if frame.is_query:
            if frame.clause in ("from", "on"):
                frame.clause = "from"
                self._source()
            elif frame.clause == "set":
                self._set_target()
            elif frame.clause == "with":
                self._with_name()
            elif frame.clause == "lock":
                self._source("lock")

    def _select(self) -> None:
        frame = self.frame
        if frame.clause not in ("start", "with", "target") and self.kind != "insert":
            self.stop()
            return
        if frame.clause == "with":
            self.with_clause = (self.with_clause[0], self.at)
        combined = frame.first is not None
        self._enter("select")
        self.take_any(("DISTINCT", "UNIQUE", "ALL"))
        frame.scope = Scope(self._enclosing(), combined=combined)
        frame.is_query, frame.first = True, frame.first or frame.scope
        self.collect(frame.scope.entries)
        if all(outer.clause in ("start", "target") for outer in self.outer) and not combined:
            self._main_query(frame.scope)

    def _enclosing(self) -> Scope | None:
        """The scope whose columns a subquery can see. An inline view cannot see its neighbours."""
        if not self.outer:
            return None
        scope = self.outer[-1].scope
        lateral = self.keys[self.frame.opened_at - 1] in ("LATERAL", "APPLY")
        return scope.parent if self.frame.source is not None and not lateral else scope

    def _main_query(self, scope: Scope) -> None:
        if self.kind == "select" and self.outputs is None:
            self.outputs = scope.entries
        elif self.kind == "insert":
            for write in self.writes:
                write.values = write.values or scope.entries
            if self.keys[self.start + 1] in ("ALL", "FIRST", "WHEN"):
                self.root.sources.append(Source(query=scope))

    def _combine(self) -> None:
        if self.after_value and self.frame.is_query:
            self._end_query()
            self.frame.clause = "start"
            self.operator()
        else:
            self.word()

    def _with(self) -> None:
        if self.frame.clause not in ("start", "target") or self.keys[self.at + 2] not in (
            "AS",
            "(",
        ):
            self.value()  # WITH TIME ZONE, WITH READ ONLY
            return
        self.with_clause = (self.at, self.at)
        self._enter("with")
        self._with_name()

    def _with_name(self) -> None:
        if self.key not in self.names:
            return
        source = Source(span=(self.at, self.at + 1))
        self.with_names[self.name()] = source
        if self.key == "(":
            source.columns = frozenset(self.keys[at].strip('"') for at in self._column_list())
        if self.take("AS") and self.key == "(":
            self.push("start", is_query=True, source=source)

    def _column_list(self) -> list[int]:
        start, end = self.at + 1, self.tokens.closing(self.at)
        self.at = end
        self.after_value = self.take(")")
        return [last - 1 for _, last in self.tokens.split(start, end)]

    def _from(self) -> None:
        if self.frame.is_query and self.frame.clause in ("select", "into"):
            self._enter("from")
            self._source()
        else:
            self.operator()

    def _join(self) -> None:
        if self.after_value and self.frame.clause in ("from", "on"):
            self._enter("from")
            self._source()
        else:
            self.word()

    def _source(self, operation: TableOperation | None = "select") -> Source:
        """What stands where a table is due. MERGE's target has no operation until its WHEN."""
        source, frame = Source(), self.frame
        if self.keys[self.at + 1] == "(":
            self.take_any(("LATERAL", "ONLY"))
        if operation != "select":
            self.target = source
        start = self.at
        if self.key == "(":
            self._inline(source, operation)
        elif self.key not in self.names or self.key in _CLAUSE_WORDS:
            self.complain("a table")
        else:
            name = self.name()
            if self.key == "(" and operation == "select":  # TABLE(...), or a table function.
                if name not in ("TABLE", "THE"):
                    self.calls.append(((start, self.at), name))
                self.push("arguments", is_query=False, source=source)
                if self.key in ("SELECT", "WITH"):
                    self.frame.clause = "start"
            elif not self._table(source, name):
                return source
        if operation is not None:
            self.tables.append(TableMention(start, source, operation))
        if len(frame.scope.sources) >= MAX_JOINED:
            self.problem = f"it joins more than {MAX_JOINED} tables"
        elif operation != "insert":
            frame.scope.sources.append(source)
        return source

    def _inline(self, source: Source, operation: TableOperation | None) -> None:
        """An inline view, or joins in parentheses, whose tables belong to the scope outside."""
        start = self.at
        is_view = self.keys[start + 1] in ("SELECT", "WITH", "(")
        self.push("start" if is_view else "from", is_query=True, source=source)
        if not is_view and self.at == start + 1:
            self._source(operation)

    def _table(self, source: Source, name: str) -> bool:
        """Fill in a named source, and say whether it is one: DUAL is not."""
        if self.key in ("PARTITION", "SUBPARTITION", "SAMPLE") and self.keys[self.at + 1] == "(":
            self.at += 1
            self._column_list()
        source.alias = self._alias()
        self.after_value = True
        name = name.removeprefix(UNKNOWN + ".").removesuffix("@" + UNKNOWN)
        if (named := self.with_names.get(name)) is not None:
            source.alias = source.alias or name
            source.query, source.span, source.columns = named.query, named.span, named.columns
        elif UNKNOWN not in name:
            source.table = name
        return name.partition("@")[0] not in _DUAL

    def _alias(self) -> str | None:
        if self.key == "AS" and self.keys[self.at + 1] != "OF":
            self.at += 1
        key = self.key
        if key not in self.names or key in _NOT_ALIASES or key in _READERS or key == UNKNOWN:
            return None
        return self.name()

    def _verb(self) -> None:
        """INSERT, UPDATE, DELETE, MERGE or LOCK."""
        key = self.key
        if self.at == self.start:
            self._enter("lock" if key == "LOCK" else "target")
            if key != "INSERT":
                self.take_any(("FROM", "INTO", "TABLE"))
                self._source(_OPERATIONS.get(key))
            else:
                self.take_any(("ALL", "FIRST"))
        elif key == "MERGE":
            self.word()
        elif self.kind == "merge" and key != "LOCK":
            self._enter("target")
            self.tables.append(TableMention(self.at - 1, self.target, _OPERATIONS[key]))
            if key == "INSERT":
                self._insert_columns()
        elif self.frame.clause == "lock":
            self.value()
        else:
            self.stop()

    def _into(self) -> None:
        if self.frame.clause in ("select", "into") and self.into is None:
            self._enter("into")
            self.into = self.at
        elif self.keys[self.at - 1] == "ERRORS":
            target = self.target
            self._enter("tail")
            self._source("insert")
            self.target = target
        elif self.kind == "insert":
            self.after_value = True
            self._enter("target")
            self._source("insert")
            self._insert_columns()
        else:
            self.operator()

    def _bulk(self) -> None:
        if self.keys[self.at + 1] == "COLLECT":
            self._enter("into", 2)
        else:
            self.word()

    def _insert_columns(self) -> None:
        write = Write(self.at - 1, self.target, "insert")
        self.writes.append(write)
        if self.key == "(" and self.keys[self.at + 1] not in ("SELECT", "WITH", "("):
            write.columns = [[index] for index in self._column_list()]

    def _values(self) -> None:
        self._enter("values")
        if self.writes and self.key == "(":
            self.push("values", is_query=False)
            self.collect(self.writes[-1].values)

    def _set(self) -> None:
        if self.frame.clause != "target":
            self.word()
            return
        self._enter("set")
        self.writes.append(Write(self.at - 1, self.target, "update"))
        self._set_target()

    def _set_target(self) -> None:
        write = self.writes[-1]
        if self.key == "(":
            write.columns.append(self._column_list())
        elif self.take("ROW"):
            write.columns.append([])
        elif self.key in self.names and self.key not in _CLAUSE_WORDS:
            self.name()
            write.columns.append([self.at - 1])
        if not self.take("=") and self.keys[self.at - 1] != UNKNOWN:
            self.complain("=")
        self.after_value = self.keys[self.at - 1] == UNKNOWN
        self.collect(write.values)

    def _when(self) -> None:
        """WHEN, THEN or ELSE: of a CASE, a MERGE or a conditional INSERT."""
        if self.frame.cases or not self.frame.is_query:
            self.operator()
        elif self.kind == "merge":
            self._enter("tail")
        elif self.kind == "insert" and self.keys[self.start + 1] != "INTO":
            self._enter("arguments" if self.key == "WHEN" else "target")
        else:
            self.stop()

    def _using(self) -> None:
        if self.kind == "merge" and self.frame.clause == "target":
            self._enter("from")
            self._source()
        elif self.frame.clause == "from":
            self._enter("on")
        else:
            self.operator()

    def _on(self) -> None:
        if self.frame.is_query and self.frame.clause in ("from", "on"):
            self._enter("on")
        else:
            self.value()  # ON OVERFLOW, ON CONVERSION ERROR

    def _where(self) -> None:
        if not self.frame.is_query:
            self.operator()
            return
        self._enter("where")
        if self.take_all("CURRENT", "OF") and self.key in self.names:
            self.current_of = self.name()
            self.after_value = True
        elif not self.outer and self.where is None:
            self.where = (self.at, self.at)

    def _clause(self) -> None:
        """A clause that only changes the role of the names in it."""
        clause, *keywords = _CLAUSES[self.key]
        following = self.keys[self.at + 1]
        if keywords and following not in keywords:
            self.word()
        elif not self.frame.is_query or self.frame.cases:
            self.operator()
        else:
            self.for_update |= following == "UPDATE"
            self._enter(clause, 2 if keywords else 1)

    def _tail(self) -> None:
        """OFFSET, MODEL or RETURNING, which are names unless they follow a value."""
        if not (self.after_value and self.frame.is_query) or self.keys[self.at + 1] in (
            ",",
            "FROM",
        ):
            self.word()
        elif self.key in ("OFFSET", "MODEL"):
            self._enter("tail")
        elif self.kind == "select":
            self.stop()
        else:
            self._enter("select")
            self.frame.scope = self.root
            self.root.sources = [self.target]
            self.outputs = []
            self.collect(self.outputs)


_OPERATIONS: dict[str, TableOperation] = {
    "INSERT": "insert",
    "UPDATE": "update",
    "DELETE": "delete",
    "LOCK": "lock",
}
# A clause's first word; its name, and the words that may come second.
_CLAUSES = {
    "GROUP": ("group", "BY"),
    "ORDER": ("order", "BY", "SIBLINGS"),
    "HAVING": ("arguments",),
    "CONNECT": ("arguments", "BY"),
    "START": ("arguments", "WITH"),
    "FOR": ("tail", "UPDATE"),
    "FETCH": ("tail", "FIRST", "NEXT"),
}
_CLAUSE_WORDS = words("FROM WHERE GROUP ORDER SELECT SET VALUES INTO ON") | _FOREIGN
_READERS: dict[str, Callable[[Scan], None]] = {
    **dict.fromkeys(SQL_OPERATORS, Scan.operator),
    **dict.fromkeys(_FOREIGN, Scan.stop),
    **dict.fromkeys(_SET_OPERATORS, Scan._combine),
    **dict.fromkeys(_CLAUSES, Scan._clause),
    **dict.fromkeys((*_OPERATIONS, "MERGE"), Scan._verb),
    **dict.fromkeys(("WHEN", "THEN", "ELSE"), Scan._when),
    **dict.fromkeys(("OFFSET", "MODEL", "RETURNING", "RETURN"), Scan._tail),
    **dict.fromkeys(("AS", ".", "%"), Scan.named),
    **dict.fromkeys(("JOIN", "APPLY"), Scan._join),
    "(": Scan._open,
    ")": Scan._close,
    ",": Scan._comma,
    ":": Scan.bind,
    "*": Scan.star,
    "=": Scan.operator,
    "CASE": Scan.case,
    "END": Scan.end_case,
    "SELECT": Scan._select,
    "WITH": Scan._with,
    "FROM": Scan._from,
    "INTO": Scan._into,
    "BULK": Scan._bulk,
    "VALUES": Scan._values,
    "SET": Scan._set,
    "USING": Scan._using,
    "ON": Scan._on,
    "WHERE": Scan._where,
}
