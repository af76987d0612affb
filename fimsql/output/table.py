"""A result's table, which stays in the database until it is asked for."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Self

from fimsql.db.engines.base import Row
from fimsql.db.local import in_duckdb
from fimsql.db.session import Session
from fimsql.output import display, files
from fimsql.output.frames import no_collecting, to_pandas
from fimsql.output.order import View
from fimsql.output.saving import Saving
from fimsql.sources import Inputs
from fimsql.spec.errors import optional

if TYPE_CHECKING:
    import pandas
    import polars
    import pyarrow
    import pyspark.sql

PREVIEW_ROWS = 20


class Table:
    """Rows that stay in the database until they are asked for. `len()` counts them, and iterating fetches them."""

    def __init__(self, ws: Session, kind: str, view: View, inputs: Inputs, no_baskets: bool = False) -> None:
        self._ws, self._view, self._inputs, self._no_baskets = ws, view, inputs, no_baskets
        self._size: int | None = None
        #: What a row is, in the plural.
        self.kind = kind

    @property
    def columns(self) -> list[str]:
        """The columns' names."""
        return list(self._view.titles.values())

    @property
    def sql(self) -> str:
        """A SELECT of the rows, in no order, which runs on the connection that was mined until the result is closed."""
        self._ws.kept.add(self._view.rows)
        return self._select(ordered=False)

    def fetchall(self) -> list[Row]:
        """All rows, as tuples."""
        with no_collecting():
            return self._ws.engine.fetch(self._select())

    def preview(self, rows: int = PREVIEW_ROWS) -> list[Row]:
        """The first rows; with segments, the first few of each.

        Args:
            rows: The most to give.
        """
        ws, view = self._ws, self._view
        ws.check_open()
        return ws.engine.fetch(ws.sql(replace(view, rows=view.glimpse or view.rows).select(ws, True, rows)))

    def arrow(self) -> pyarrow.Table:
        """An Arrow table. It needs the `arrow` extra."""
        return self._ws.engine.arrow(self._select())

    def df(self) -> pandas.DataFrame:
        """A pandas DataFrame, with Python lists for itemsets. It needs the `pandas` extra."""
        for package in ("pandas", "pyarrow"):
            optional(package, "pandas")
        return to_pandas(self.arrow().rename_columns(self.columns))

    def pl(self) -> polars.DataFrame:
        """A Polars DataFrame. It needs the `polars` extra."""
        return optional("polars", "polars").from_arrow(self.arrow())  # type: ignore[no-any-return]

    def spark(self) -> pyspark.sql.DataFrame:
        """A Spark DataFrame, for a result that was mined in Spark. It stays usable after the result is closed."""
        return self._ws.engine.spark_frame(self._select())  # type: ignore[no-any-return]

    def save(self, name: str, replace: bool = False, append: bool = False) -> None:
        """Make a lasting table in the database that was mined, or pulled from.

        Args:
            name: The table's name, with its schema if you like.
            replace: Give a table that exists these rows in place of its own.
            append: Add them to its own, with a column `mined_at`: the time in UTC.
        """
        ws = self._ws
        ws.check_open()
        Saving(name, replace, append).save(ws, self._view.select(ws, ordered=False), self._inputs, self._no_baskets)

    def write(self, path: str | os.PathLike[str], format: str | None = None) -> None:
        """Write a file, whole or not at all, and never over one that the run reads.

        Args:
            path: Where to write. With `.gz` at its end, the file is packed.
            format: csv, tsv, json, jsonl, spmf or parquet. By default, as the extension says.
        """
        select = self._select()
        target = files.Target.of(path, format, self._inputs.files())
        with in_duckdb(self._ws.engine, select, self.columns) as (engine, select):
            files.write(engine, select, target)

    def __len__(self) -> int:
        if self._size is None:
            self._size = int(self._ws.row("output/table:size", rows=self._view.rows)[0])
        return self._size

    def __iter__(self) -> Iterator[Row]:
        return iter(self.fetchall())

    def __repr__(self) -> str:
        return display.text(self.columns, self.preview(), len(self), self.kind)

    def _repr_html_(self) -> str:
        return display.html(self.columns, self.preview(), len(self), self.kind)

    def _select(self, ordered: bool = True) -> str:
        self._ws.check_open()
        return self._ws.sql(self._view.select(self._ws, ordered))


class Outcome(Table):
    """A table that owns its work tables. They stay in the database until `close`, which a `with` block calls.

    Attributes:
        summary: How it was made, in words.
    """

    summary = ""

    @property
    def notes(self) -> list[str]:
        """Anything else worth knowing, a sentence each."""
        return self._ws.notes

    def close(self) -> None:
        """Drop the work tables, and close the connection if fimsql opened it."""
        self._ws.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
