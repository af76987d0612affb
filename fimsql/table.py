"""A result's table, which stays in the database until it is asked for."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from fimsql.arrange import Order
from fimsql.db.engines.base import Row
from fimsql.db.engines.duckdb import DuckDB, OwnDuckDB
from fimsql.db.engines.spark import Spark
from fimsql.db.query import Query
from fimsql.db.workspace import Workspace
from fimsql.errors import OptionError, optional
from fimsql.output import files, tables
from fimsql.sources import Inputs

if TYPE_CHECKING:
    import pandas
    import polars
    import pyarrow
    import pyspark.sql

PREVIEW_ROWS = 20


class Table:
    def __init__(
        self,
        ws: Workspace,
        kind: str,
        rows: Query,
        titles: Mapping[str, str],
        order: Order,
        inputs: Inputs,
        glimpse: Query | None = None,
        no_baskets: bool = False,
    ) -> None:
        """`titles` names the columns of the SELECT `rows`. A preview shows `glimpse`, if there is one."""
        self._ws, self._rows, self._titles, self._order = ws, rows, titles, order
        self._inputs, self._glimpse = inputs, glimpse or rows
        self._no_baskets = no_baskets
        self._size: int | None = None
        #: What a row is, in the plural.
        self.kind = kind

    @property
    def columns(self) -> list[str]:
        return list(self._titles.values())

    @property
    def sql(self) -> str:
        """A SELECT of the rows, in no order, which runs on the connection that was mined until the result is closed."""
        self._ws.cleanup.callback(id, self._rows)  # the text may outlive this object, and so must its work tables
        return self._select(self._rows, ())

    def fetchall(self) -> list[Row]:
        return self._ws.engine.fetch(self._select(self._rows, self._order))

    def preview(self, rows: int = PREVIEW_ROWS) -> list[Row]:
        """The first rows; with segments, the first few of each."""
        return self._ws.engine.fetch(self._select(self._glimpse, self._order, rows))

    def arrow(self) -> pyarrow.Table:
        return self._ws.engine.arrow(self._select(self._rows, self._order))

    def df(self) -> pandas.DataFrame:
        """A pandas DataFrame, with Python lists for itemsets."""
        optional("pandas", "pandas")
        with self._in_duckdb() as (engine, select):
            frame: pandas.DataFrame = engine.run(select, lambda result: result.df())
            for column, kind in engine.describe(select):
                if kind.endswith("[]"):
                    frame[column] = frame[column].map(_as_list)
        return frame

    def pl(self) -> polars.DataFrame:
        return optional("polars", "polars").from_arrow(self.arrow())  # type: ignore[no-any-return]

    def spark(self) -> pyspark.sql.DataFrame:
        """A Spark DataFrame, for a result that was mined in Spark. It stays usable after the result is closed."""
        engine = self._ws.engine
        if not isinstance(engine, Spark):
            raise OptionError("This result was not mined in Spark. Use `session.createDataFrame(table.arrow())`.")
        return engine.frame(self._select(self._rows, self._order))

    def save(self, name: str, replace: bool = False) -> None:
        """Make a lasting table in the database that was mined."""
        tables.save(self._ws, name, self._select(self._rows, ()), replace, self._inputs, self._no_baskets)

    def write(self, path: str | os.PathLike[str], format: str | None = None) -> None:
        """Write a file, whole or not at all: csv, tsv, json, jsonl, spmf or parquet; by default, by its extension."""
        target = files.Target.of(path, format, self._inputs.files())
        with self._in_duckdb() as (engine, select):
            files.write(engine, select, target)

    def __len__(self) -> int:
        if self._size is None:
            self._size = int(self._ws.row("results/size", rows=self._rows)[0])
        return self._size

    def __iter__(self) -> Iterator[Row]:
        return iter(self.fetchall())

    def __repr__(self) -> str:
        from fimsql.output import display

        return display.text(self.columns, self.preview(), len(self), self.kind)

    def _repr_html_(self) -> str:
        from fimsql.output import display

        return display.html(self.columns, self.preview(), len(self), self.kind)

    def _select(self, rows: Query, order: Order, limit: int | None = None) -> str:
        self._ws.check_open()
        return self._ws.sql(self._ws.query("results/table", rows=rows, columns=self._titles, order=order, limit=limit))

    @contextlib.contextmanager
    def _in_duckdb(self) -> Iterator[tuple[DuckDB, str]]:
        """A DuckDB that has the rows, and their SELECT. It converts and writes them, whichever engine found them."""
        if isinstance(self._ws.engine, DuckDB):
            yield self._ws.engine, self._select(self._rows, self._order)
            return
        with contextlib.closing(OwnDuckDB()) as local:
            local.connection.register("result", self.arrow().rename_columns(self.columns))
            yield local, "SELECT * FROM result"


def _as_list(array: Any) -> Any:
    return array.tolist() if hasattr(array, "tolist") else array
