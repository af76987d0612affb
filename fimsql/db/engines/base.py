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
from fimsql.spec.errors import EngineError, OptionError, optional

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


@dataclass(frozen=True)
class ScriptSyntax:
    """What a script must say in an engine's own words, having no connection to ask about types."""

    #: Evaluates to an error with the message {0}; {1} is a column, which keeps it from being evaluated in advance.
    fail: str
    #: Gives the table {0} the rows of the table {1}, whose columns are {2}. Its grants, indexes and views stay.
    refill: str
    #: The value {0}, compared by its bytes if it is text.
    binary: str = "{0}"
    is_nan: str = "FALSE"
    create: str = "CREATE OR REPLACE TEMPORARY TABLE {0} AS\n{1};"
    drop: str = "DROP TABLE IF EXISTS {0};"
    begin: str = ""
    end: str = ""


class Database(ABC):
    """What can be asked of any database, even one that fimsql only pulls from."""

    dialect: Dialect

    @abstractmethod
    def describe(self, select: str) -> Columns:
        """It reads no rows, and a mistake in the SELECT leaves the caller's transaction usable."""

    def snapshot(self) -> contextlib.AbstractContextManager[object]:
        """The statements inside see the database at one moment, where it can promise that."""
        return contextlib.nullcontext()

    @classmethod
    def connection_of(cls, source: object) -> object | None:
        """The connection behind a warehouse's own data frame; None for any other source."""
        return None

    def register(self, name: str, frame: Any) -> contextlib.AbstractContextManager[str]:
        """A data frame that it can read, as SQL to select from for the length of the block."""
        raise NotImplementedError

    def close(self) -> None:  # noqa: B027
        """Close the connection if fimsql opened it."""


class Remote(Database):
    """A database that can hand its rows over, to be mined outside it."""

    @abstractmethod
    def stream(self, select: str) -> Generator[Sequence[Row]]:
        """The rows of a SELECT, in batches."""

    def quoting(self, source: str) -> Callable[[str], str]:
        """How to quote the names of this source's columns."""
        return self.dialect.quote


class Engine(Database):
    """Runs SQL that is already in its dialect. Every failure is an EngineError, and Ctrl-C cancels the statement.

    The attributes say all that other code may know of an engine.
    """

    script: ScriptSyntax
    #: It reads files and local data frames, and so can tidy what they hold with DuckDB's own functions.
    reads_files = False
    #: It is fimsql's own, so a statement may be tried: no transaction of the caller's is aborted if it fails.
    private = False
    #: The database that its tables are pulled from.
    remote: Remote | None = None
    #: Bytes that a statement may hold in memory, where the engine can tell.
    memory: int | None = None

    @abstractmethod
    def fetch(self, select: str) -> list[Row]:
        """All rows of a SELECT, with arrays as Python lists."""

    @abstractmethod
    def arrow(self, select: str) -> pyarrow.Table:
        """All rows of a SELECT, in order."""

    @abstractmethod
    def create(self, name: str, select: str) -> int:
        """Make a work table, and return its number of rows."""

    @abstractmethod
    def load(self, name: str, columns: Mapping[str, str], rows: Sequence[Row]) -> None:
        """Make a small work table from Python values. The types are BIGINT, DOUBLE or VARCHAR."""

    @abstractmethod
    def drop(self, name: str) -> None:
        """Drop a work table if it exists."""

    def spark_frame(self, select: str) -> Any:
        raise OptionError("This result was not mined in Spark. Use `session.createDataFrame(table.arrow())`.")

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


class Warehouse(Engine, Remote):
    """An engine other than DuckDB."""

    #: Those of its URLs.
    schemes: tuple[str, ...]
    #: Matches the package and class of its connections, so that no driver is imported to tell.
    connections: str

    @abstractmethod
    def __init__(self, connection: Any, owned: bool = False) -> None:
        """`owned` says that fimsql opened the connection, and is to close it."""

    @classmethod
    @abstractmethod
    def open(cls, url: str) -> Warehouse:
        """Connect. Any exception will do, since the caller rewords it and hides the password."""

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
            # The values tell more, also where a list of lists was kept as JSON.
            vague = rows and (
                kind.rstrip("[]") in ("DECIMAL", "JSON") or isinstance(values[0], list) > kind.endswith("]")
            )
            columns.append(arrow.array(values, None if vague else types[at].type))
        return arrow.table(columns, names=names)


def failure(message: str, sql: str | None = None) -> EngineError:
    error = EngineError(message)
    error.sql = sql
    return error
