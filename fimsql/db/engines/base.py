"""What fimsql needs from a database."""

from __future__ import annotations

import weakref
from abc import ABC, abstractmethod
from collections.abc import Generator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from fimsql.db.dialect import Dialect
from fimsql.errors import EngineError, OptionError, optional

if TYPE_CHECKING:
    import pyarrow

Row = tuple[Any, ...]
#: The rows that are held at once while streaming.
BATCH_ROWS = 20_000
_leftovers: weakref.WeakKeyDictionary[Any, list[str]] = weakref.WeakKeyDictionary()


class Engine(ABC):
    """Runs SQL that is already in its dialect. Every failure is an EngineError, and Ctrl-C cancels the statement."""

    dialect: Dialect
    #: Bytes that a statement may hold in memory, where the engine can tell.
    memory: int | None = None

    @abstractmethod
    def fetch(self, select: str) -> list[Row]:
        """All rows of a SELECT, with arrays as Python lists."""

    @abstractmethod
    def arrow(self, select: str) -> pyarrow.Table:
        """All rows of a SELECT, in order."""

    @abstractmethod
    def describe(self, select: str) -> list[tuple[str, str]]:
        """A SELECT's column names, with their types as DuckDB names them.

        It reads no rows, and a mistake in the SELECT leaves the caller's transaction usable.
        """

    @abstractmethod
    def create(self, name: str, select: str) -> int:
        """Make a work table, and return its number of rows."""

    @abstractmethod
    def load(self, name: str, columns: Mapping[str, str], rows: Sequence[Row]) -> None:
        """Make a small work table from Python values. The types are BIGINT, DOUBLE or VARCHAR."""

    @abstractmethod
    def drop(self, name: str) -> None:
        """Drop a work table if it exists."""

    @abstractmethod
    def save(self, name: str, select: str, replace: bool) -> None:
        """Make a lasting table under the user's name for it, whole or not at all."""

    def drop_later(self, names: Sequence[str]) -> None:
        """Note tables that cannot be dropped now, for the next run on this connection. This runs no SQL."""
        self._leftovers.extend(names)

    def drop_leftovers(self, connection: object) -> None:
        """Drop what earlier runs left on this connection. Every engine calls this once it is ready."""
        self._leftovers = _leftovers.setdefault(connection, [])
        while self._leftovers:
            self.drop(self._leftovers[-1])
            self._leftovers.pop()

    def close(self) -> None:  # noqa: B027
        """Close the connection if fimsql opened it."""


class Warehouse(Engine):
    """An engine other than DuckDB. It can also hand its rows over, to be mined outside it."""

    @abstractmethod
    def __init__(self, connection: Any, owned: bool = False) -> None:
        """`owned` says that fimsql opened the connection, and is to close it."""

    @classmethod
    @abstractmethod
    def open(cls, url: str) -> Warehouse:
        """Connect. Any exception will do, since the caller rewords it and hides the password."""

    @abstractmethod
    def stream(self, select: str) -> Generator[Sequence[Row]]:
        """The rows of a SELECT, in batches."""

    def fetch(self, select: str) -> list[Row]:
        return [row for batch in self.stream(select) for row in batch]

    def arrow(self, select: str) -> pyarrow.Table:
        import duckdb

        arrow = optional("pyarrow", "arrow")
        names, kinds = zip(*self.describe(select), strict=True)
        with duckdb.connect() as local:
            types = local.sql("SELECT " + ", ".join(f"CAST(NULL AS {kind})" for kind in kinds)).to_arrow_table().schema
        rows = self.fetch(select)
        columns = []
        for at, kind in enumerate(kinds):
            values = [row[at] for row in rows]
            vague = rows and kind.rstrip("[]") in ("DECIMAL", "JSON")  # the values tell more
            columns.append(arrow.array(values, None if vague else types[at].type))
        return arrow.table(columns, names=names)


def failure(message: str, sql: str | None = None) -> EngineError:
    error = EngineError(message)
    error.sql = sql
    return error


def already_exists(table: str) -> OptionError:
    return OptionError(f"The table {table} already exists. Choose another name, or add `replace=True`.")
