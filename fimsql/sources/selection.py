"""What every layout shares: the basket's key, `where`, `by`, and the columns carried along."""

from __future__ import annotations

from collections.abc import Sequence

from fimsql.db.workspace import Workspace, WorkTable
from fimsql.errors import EngineError, SourceError
from fimsql.sources import parsing
from fimsql.sources.columns import is_float, is_integer, is_nested, is_number, is_text
from fimsql.sources.reading import BasketRows, Reading
from fimsql.sources.table import Needs, Table
from fimsql.sources.user_sql import UserSql, by_column, matched_as_text, mentioned, value_expression

#: What spreadsheets call the row or column that sums the others.
TOTALS = ("Total", "TOTAL", "Totals", "Grand Total", "Grand total")


class Selection:
    """A table's rows as key1..keyN, segment1..segmentM and the carried roles, for a layout to add its items to."""

    def __init__(
        self,
        ws: Workspace,
        table: Table,
        reading: Reading,
        exact: Sequence[str] = (),
        cells: Sequence[str] = (),
        unticked: bool = False,
    ) -> None:
        """The layout will take its items from the columns `exact`, or from the many in `cells`."""
        self._ws = ws
        keys = list(dict.fromkeys(table.find(name, "basket") for name in reading.basket))
        amount = value_expression(table, reading)
        carry = {role: table.find(name, role) for role, name in reading.carry.items() if role != "value" or not amount}
        by = [(entry, by_column(table, entry)) for entry in reading.by]
        queries = [reading.where or "", amount or "", *(entry for entry, column in by if column is None)]
        measured = [column for role, column in carry.items() if role in ("value", "time")]
        named = [column for role, column in carry.items() if role not in ("value", "time")]
        needs = Needs(
            exact=list(dict.fromkeys([*keys, *exact, *named, *(column for _, column in by if column)])),
            typed=list(dict.fromkeys([*mentioned(table, queries), *measured])),
            textual=matched_as_text(table, queries),
            cells=cells,
            unticked=unticked and not keys,
        )
        self.table = table = table.read(needs)
        self._typed = needs.typed if table.file else ()
        self._source = ws.engine.dialect.native(table.relation.sql)
        if table.relation.sql.startswith("("):
            self._source += " AS source"
        user_sql = UserSql(ws, table, self._typed)
        self._where = user_sql.condition(reading.where) if reading.where and reading.where.strip() else None

        #: Expressions with their types, by their names in BasketRows.table.
        self._columns = {f"key{at}": self.stored(key, "basket") for at, key in enumerate(keys, 1)}
        if not keys:
            self._columns["key1"] = "fimsql_row", "BIGINT"
            self._source = f"({ws.render('sources/numbered', source=self._source)}) AS numbered"
        self._keys = {name: kind for name, (_, kind) in self._columns.items()}
        for at, (entry, column) in enumerate(by, 1):
            self._columns[f"segment{at}"] = (
                self.stored(column, "by") if column else self.comparable(*user_sql.expression("by", entry))
            )
        self._basket = [sql for sql, _ in self._columns.values()]
        self._columns |= {role: self._carried(role, column) for role, column in carry.items()}
        if amount:
            self._columns["value"] = self._amount(amount, *user_sql.expression("value", amount))

        self.names = list(self._columns)
        self.stable = table.stable and bool(keys) and not any(queries) and not measured
        self._key_titles = tuple(table.titles[key] for key in keys) or ("basket",)
        self._segments = tuple(table.titles[column] if column else entry.strip() for entry, column in by)
        self._carried_roles = tuple(self.names[len(self._basket) :])
        self._keyless = 0
        self._totals: list[str] = []

    def column(self, column: str) -> parsing.Typed:
        """A column with no value changed."""
        name = self.table.exact.get(column, column)
        dialect = self._ws.engine.dialect
        return dialect.native(dialect.quote(name)), self.table.relation.columns[name]

    def cell_list(self, columns: Sequence[str], text: bool) -> str:
        """The cells of a wide row as one array, of text or else of numbers."""
        return self._ws.render("sources/cell_list", columns=list(map(self.column, columns)), text=text)

    def stored(self, column: str, option: str) -> parsing.Typed:
        """A column of single values, fit to group by."""
        sql, kind = self.column(column)
        if is_nested(kind):
            remedy = "If each row is a basket, add `layout=lists`." if option == "item" else "Name another column."
            raise SourceError(f"`{option}={self.table.titles[column]}` holds {kind}, not single values. {remedy}")
        return self.comparable(sql, kind)

    def comparable(self, sql: str, kind: str) -> parsing.Typed:
        """Text that is equal only if its bytes are, whatever the column's or the database's collation."""
        if kind in ('"NULL"', "JSON") or is_text(kind):
            dialect = self._ws.engine.dialect
            text = sql if kind == "VARCHAR" else f"CAST({sql} AS VARCHAR)"
            return dialect.native(dialect.binary_text.format(dialect.translate(text))), "VARCHAR"
        return sql, kind

    def select(self, **more: str) -> str:
        """A subquery of the rows that pass `where`, with more columns."""
        columns = {name: sql for name, (sql, _) in self._columns.items()} | more
        return f"({self._ws.render('sources/select', source=self._source, columns=columns, where=self._where)})"

    def stage(self, **more: str) -> WorkTable:
        try:
            return self._ws.make("sources/copy", rows=self.select(**more))
        except EngineError as error:
            if self._typed and str(error).startswith("Conversion Error"):
                kinds = ", ".join(f"{column} as {self.table.relation.columns[column]}" for column in self._typed)
                raise SourceError(
                    "\n".join([str(error), f"The file was read with {kinds}.", *self.table.doubts])
                ) from None
            raise

    def keyed(self, rows: WorkTable | str, counted: str = "TRUE") -> WorkTable | str:
        """Leave out the rows with no basket id, and count those of them that meet a condition."""
        ws = self._ws
        if self.table.file and self._keys["key1"] == "VARCHAR":
            self._totals = [name for (name,) in ws.fetch("sources/totals", rows=rows, counted=counted, names=TOTALS)]
            for name in self._totals:
                ws.note(f"The row named {name} was taken for a row of totals, and left out.")
        if not self._totals and not any(ws.row("sources/blanks", rows=rows, columns=self._keys, nulls=True)):
            return rows
        (self._keyless,) = ws.row("sources/keyless", rows=rows, keys=self._keys, totals=self._totals, counted=counted)
        return f"({ws.render('sources/keyed', rows=rows, keys=self._keys, totals=self._totals)})"

    def without_blanks(self, rows: WorkTable | str, kind: str) -> WorkTable | str:
        """Make blank and NaN items NULL."""
        if kind != "VARCHAR" and not is_float(kind):
            return rows
        if not any(self._ws.row("sources/blanks", rows=rows, columns={"item": kind}, nulls=False)):
            return rows
        return f"({self._ws.render('sources/blank_items', rows=rows, names=self.names, kind=kind)})"

    def finish(self, rows: WorkTable | str, item_type: str, attributes: Sequence[str] = ()) -> BasketRows:
        before = None
        if self._where:
            columns = dict(zip(self.names, self._basket, strict=False))
            every = self._ws.render("sources/select", source=self._source, columns=columns, where=None)
            (before,) = self._ws.row(
                "sources/basket_count", rows=f"({every})", names=list(columns), keys=self._keys, totals=self._totals
            )
        return BasketRows(
            table=rows,
            keys=self._key_titles,
            integer_key=len(self._keys) == 1 and is_integer(self._keys["key1"]),
            item_type=item_type,
            segments=self._segments,
            carried=self._carried_roles,
            attributes=tuple(attributes),
            baskets_before_where=before,
            rows_without_basket=self._keyless,
        )

    def _carried(self, role: str, column: str) -> parsing.Typed:
        ws, table, title = self._ws, self.table, self.table.titles[column]
        if role == "label":
            return self.comparable(f"CAST({self.column(column)[0]} AS VARCHAR)", "VARCHAR")
        if role == "customer":
            return self.stored(column, role)
        dialect, kind = ws.engine.dialect, table.relation.columns[column]
        sql = dialect.native(dialect.quote(column))
        if is_text(kind):
            sql = f"CAST({sql} AS VARCHAR)"
            if role == "time":
                return (sql, kind) if table.file else parsing.natural(ws, table, self._source, sql, title)
            return parsing.number(ws, table, self._source, sql, title), "DOUBLE"
        return (sql, kind) if role == "time" else self._amount(title, sql, kind)

    def _amount(self, title: str, sql: str, kind: str) -> parsing.Typed:
        if not is_number(kind):
            raise SourceError(f"`value={title}` holds {kind}, not numbers.")
        return self._ws.render("sources/amount", cell=sql, floating=is_float(kind)), "DOUBLE"
