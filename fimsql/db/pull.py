"""Copies rows out of another database into a private DuckDB, a batch at a time."""

from __future__ import annotations

import contextlib
import datetime
import json
from collections.abc import Callable, Generator, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any

from fimsql.db.dialect import Dialect
from fimsql.db.engines.base import BATCH_ROWS, Engine, Remote, Row, failure
from fimsql.db.engines.duckdb import OwnDuckDB
from fimsql.spec.errors import EngineError, OptionError

# sqlglot's names for the drivers whose quoting is known. Any other is given a table's name as it was typed.
_DIALECTS = {
    "sqlite3": Dialect("sqlite"),
    "psycopg2": Dialect("postgres"),
    "pymysql": Dialect("mysql", quote_mark="`"),
    "MySQLdb": Dialect("mysql", quote_mark="`"),
    "mysql": Dialect("mysql", quote_mark="`"),
    "mariadb": Dialect("mysql", quote_mark="`"),
    "databricks": Dialect("databricks", quote_mark="`"),
}
_TYPES = {
    bool: "BOOLEAN",
    int: "BIGINT",
    float: "DOUBLE",
    datetime.date: "DATE",
    datetime.time: "TIME",
    datetime.datetime: "TIMESTAMP",
}


class DBAPI(Remote):
    """Any DB-API connection, as far as reading goes."""

    def __init__(self, connection: Any, owned: bool = False) -> None:
        self.connection, self._owned = connection, owned
        self.driver = type(connection).__module__.partition(".")[0]
        packages = (kind.__module__.partition(".")[0] for kind in type(connection).__mro__)
        self.dialect = next((_DIALECTS[package] for package in packages if package in _DIALECTS), Dialect(""))

    @classmethod
    def sqlite(cls, path: Path) -> DBAPI:
        import sqlite3

        return cls(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True, check_same_thread=False), owned=True)

    def describe(self, select: str) -> list[tuple[str, str]]:
        """The interface has no portable types, so they are left blank."""
        with self._execute(f"SELECT * FROM ({select}\n) described WHERE 1 = 0") as cursor:
            columns = [(column[0], "") for column in cursor.description]
            cursor.fetchall()
        return columns

    def quoting(self, source: str) -> Callable[[str], str]:
        """Some databases take double quotes for text, and give it with no error."""
        if self.dialect.name:
            return self.dialect.quote
        for mark in '"`':
            dialect = Dialect("", quote_mark=mark)
            counted = f"SELECT COUNT(*) AS {dialect.quote('n')} FROM {source} WHERE 1 = 0"
            with contextlib.suppress(EngineError):
                (((zero,),),) = self.stream(f"SELECT {dialect.quote('n')} FROM ({counted}) probed")
                if zero == 0:
                    return dialect.quote
        raise OptionError(f"This {self.driver} connection takes neither double quotes nor backticks around a name.")

    def stream(self, select: str) -> Generator[Sequence[Row]]:
        with self._execute(select) as cursor:
            while batch := cursor.fetchmany(BATCH_ROWS):
                yield [tuple(row.values()) for row in batch] if isinstance(batch[0], dict) else batch

    def close(self) -> None:
        if self._owned:
            self.connection.close()

    @contextlib.contextmanager
    def _execute(self, select: str) -> Generator[Any]:
        try:
            with contextlib.closing(self.connection.cursor()) as cursor:
                cursor.execute(select)
                yield cursor
        except Exception as error:  # every driver has its own
            raise failure(str(error).strip(), select) from None


class Puller(OwnDuckDB):
    """A private DuckDB, whose tables are to be copied from `remote`."""

    remote: Remote

    def __init__(self, remote: Callable[[], Remote], memory_limit: str | None, threads: int | None) -> None:
        with contextlib.ExitStack() as opened:
            self.remote = opened.enter_context(contextlib.closing(remote()))
            self._opened = contextlib.ExitStack()
            super().__init__(None, memory_limit, threads)
            self._opened = opened.pop_all()

    def destination(self, name: str) -> str:
        raise OptionError(
            "Pulled data is mined outside its database, and nothing is written back. Write a file instead."
        )

    def close(self) -> None:
        with self._opened:
            super().close()


def pull(engine: Engine, table: str, select: str, names: Sequence[str]) -> str:
    """Fill `table` with the rows of the remote's SELECT. The SELECT returned gives them their types and `names`."""
    assert isinstance(engine, Puller)
    # They travel as text, since a column's type is known only from all of its values.
    columns = [_Column(f"c{at}") for at in range(len(names))]
    engine.fetch(f"CREATE TEMP TABLE {table} ({', '.join(f'{column.name} VARCHAR' for column in columns)})")
    insert = f"INSERT INTO {table} SELECT " + ", ".join(["""unnest(from_json(?, '["VARCHAR"]'))"""] * len(columns))
    with contextlib.closing(engine.remote.stream(select)) as batches:
        for batch in batches:
            cells = zip(columns, zip(*batch, strict=True), strict=True)
            engine.fetch(insert, [column.encode(values) for column, values in cells])
    typed = (f"{column.typed()} AS {engine.dialect.quote(name)}" for column, name in zip(columns, names, strict=True))
    return f"SELECT {', '.join(typed)} FROM {table}"


class _Column:
    def __init__(self, name: str) -> None:
        self.name = name
        self._types: set[type] = set()
        self._elements: set[type] = set()
        self._scale = 0
        self._wide = False

    def encode(self, values: Sequence[Any]) -> str:
        if not set(map(type, values)) <= {*_TYPES, str, Decimal, type(None)}:
            values = list(map(_plain, values))
        types = set(map(type, values)) - {type(None)}
        self._types |= types
        if list in types:
            self._elements |= {
                type(item) for value in values if type(value) is list for item in value if item is not None
            }
        if Decimal in types:
            places = (
                -int(value.as_tuple().exponent) for value in values if type(value) is Decimal and value.is_finite()
            )
            self._scale = max(self._scale, max(places, default=0))
        if types == {int} and not self._wide:
            self._wide = max(map(abs, filter(None, values)), default=0) >= 2**63
        return json.dumps(values, default=_text)

    def typed(self) -> str:
        if self._types == {list}:
            return f"""from_json({self.name}, '["{self._kind(self._elements)}"]')"""
        # Only a decimal's NaN can fail.
        return f"{'TRY_' * (Decimal in self._types)}CAST({self.name} AS {self._kind(self._types)})"

    def _kind(self, types: set[type]) -> str:
        if self._wide:
            return "VARCHAR"
        if types == {int, float}:
            return "DOUBLE"
        if Decimal in self._types and types <= {int, Decimal}:
            return f"DECIMAL(38, {min(self._scale, 18)})"
        return _TYPES.get(next(iter(types)), "VARCHAR") if len(types) == 1 else "VARCHAR"


def _plain(value: Any) -> Any:
    """Drivers give arrays as lists, tuples or NumPy's, and numbers as NumPy's too."""
    if hasattr(value, "tolist") and not isinstance(value, memoryview):
        value = value.tolist()
    return list(map(_plain, value)) if isinstance(value, list | tuple | set | frozenset) else value


def _text(value: object) -> str:
    return value.hex() if isinstance(value, bytes | bytearray | memoryview) else str(value)
