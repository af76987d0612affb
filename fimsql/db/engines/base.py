"""What fimsql needs from a database."""

from __future__ import annotations

import contextlib
import threading
import weakref
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from fimsql.db.dialect import Dialect
from fimsql.db.names import table_name
from fimsql.errors import EngineError, optional

if TYPE_CHECKING:
    import pyarrow

Row = tuple[Any, ...]
#: The rows that are held at once while streaming.
BATCH_ROWS = 20_000
#: Names, with their types as DuckDB names them.
Columns = list[tuple[str, str]]


@dataclass
class _Shared:
    """What all the runs on one connection have in common."""

    leftovers: list[str] = field(default_factory=list)
    lock: threading.RLock = field(default_factory=threading.RLock)


_shared: weakref.WeakKeyDictionary[Any, _Shared] = weakref.WeakKeyDictionary()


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
    def describe(self, select: str) -> Columns:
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

    def snapshot(self) -> contextlib.AbstractContextManager[object]:
        """The statements inside see the database at one moment, where the engine can promise that."""
        return contextlib.nullcontext()

    def destination(self, name: str) -> str:
        """The table that saving under the user's name for it would make, as SQL."""
        return table_name(self.dialect, name)

    def columns_of(self, table: str) -> Columns | None:
        """None if there is no such table."""
        try:
            return self.describe(f"SELECT * FROM {table}")
        except EngineError:
            return None

    @abstractmethod
    def save(self, table: str, select: str, replace: bool) -> None:
        """Make a lasting table, whole or not at all. With `replace`, in place of the one that is there."""

    @abstractmethod
    def refill(self, table: str, columns: Sequence[str], select: str) -> None:
        """Give a table the rows of a SELECT, which go to these columns, in place of its own. Readers see either."""

    def definitions(self) -> dict[str, list[str]]:
        """The SQL of the views, by their names in lower case."""
        return {}

    def dependents(self, table: str) -> list[str]:
        """What would be lost or broken if the table were made anew, in words."""
        from fimsql.db.references import references

        names = references(f"SELECT * FROM {table}", self.dialect).names
        return [
            f"the view {view}"
            for view, definitions in self.definitions().items()
            for sql in definitions
            if any(name in sql.lower() for name in names) and names & references(sql, self.dialect).names
        ]

    def drop_later(self, names: Sequence[str]) -> None:
        """Note tables that cannot be dropped now, for the next run on this connection. This runs no SQL."""
        self._leftovers.extend(names)

    def join(self, connection: object) -> None:
        """Take turns with other runs on this connection, and drop what they left. Every engine calls this first."""
        shared = _shared.setdefault(connection, _Shared())
        self.lock, self._leftovers = shared.lock, shared.leftovers
        with self.lock:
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

    def quoting(self, source: str) -> Callable[[str], str]:
        return self.dialect.quote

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
