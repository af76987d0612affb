"""MySQL and MariaDB."""

from __future__ import annotations

import contextlib
import importlib
import math
import re
from collections.abc import Generator, Iterator, Mapping, Sequence
from typing import Any, ClassVar
from urllib.parse import parse_qsl, unquote, urlsplit

from fimsql.db import urls
from fimsql.db.dialect import Dialect
from fimsql.db.engines.base import Columns, Row, failure, packages_of
from fimsql.db.names import name_parts
from fimsql.db.remotes.writable import Writable
from fimsql.spec.errors import EngineError, optional

_IN_TRANSACTION = "while a transaction is in progress"
#: PyMySQL's settings that are numbers or truth values.
_NOT_TEXT = re.compile(
    r"\w+_timeout|port|max_allowed_packet|client_flag|ssl_disabled|ssl_verify_\w+|autocommit|local_infile|use_unicode"
    r"|defer_connect|binary_prefix|compress"
)
_NO_TRANSACTIONS = """
SELECT 1 FROM information_schema.tables AS t LEFT JOIN information_schema.engines AS e ON e.engine = t.engine
WHERE t.table_schema = {0} AND t.table_name = {1} AND COALESCE(e.transactions, 'NO') <> 'YES'"""
_CASTS = {"DATE": "DATE", "TIMESTAMP": "DATETIME(6)"}


class MySQL(Writable):
    # By default 'a' = 'A '.
    dialect = Dialect("mysql", quote_mark="`", binary_text="CAST({0} AS BINARY)")
    schemes = ("mysql", "mariadb")
    drivers: ClassVar = {"pymysql", "MySQLdb", "mysql", "mariadb"}
    types: ClassVar = {
        "BIGINT": "BIGINT",
        "DOUBLE": "DOUBLE",
        "VARCHAR": "TEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin",
    }
    placeholder = "%s"
    no_such_table = r"\b1146\b|doesn't exist"
    declared = "SHOW COLUMNS FROM {0}"

    @classmethod
    def open(cls, url: str) -> MySQL:
        """mysql://user:password@host:3306/database?unix_socket=..., with any of PyMySQL's settings."""
        parts = urlsplit(url)
        given = {"user": parts.username, "password": parts.password, "host": parts.hostname, "database": parts.path[1:]}
        settings: dict[str, Any] = {name: unquote(value) for name, value in given.items() if value}
        for name, value in parse_qsl(parts.query):
            settings[name] = urls.typed(name, value) if _NOT_TEXT.fullmatch(name) else value
        return cls(optional("pymysql", "mysql").connect(**{"port": parts.port or 0} | settings), owned=True)

    @contextlib.contextmanager
    def snapshot(self) -> Iterator[None]:
        """A transaction, unless one is open. Even a SELECT would otherwise leave one behind."""
        if not self._begin():
            yield
            return
        try:
            yield
        except BaseException:
            with contextlib.suppress(EngineError):
                self.execute("ROLLBACK")
            raise
        self.execute("COMMIT")

    @contextlib.contextmanager
    def writing(self) -> Iterator[None]:
        self._check_idle()
        with self.snapshot():
            yield

    def describe(self, select: str) -> Columns:
        with self.snapshot():
            return super().describe(select)

    def stream(self, select: str) -> Generator[Sequence[Row]]:
        with self.snapshot(), self._all_rows():
            yield from super().stream(select)

    def load(self, name: str, columns: Mapping[str, str], rows: Sequence[Row]) -> None:
        """It has no infinity, which becomes NULL."""
        super().load(name, columns, [tuple(map(_finite, row)) for row in rows])

    def drop(self, name: str) -> None:
        self.execute(f"DROP TEMPORARY TABLE IF EXISTS {name}")

    def typed(self, cell: str, kind: str) -> str:
        return f"CAST({cell} AS {_CASTS[kind]})" if kind in _CASTS else cell

    def save(self, table: str, select: str, replace: bool) -> None:
        self._check_idle()
        draft, old = self.beside(table), self.beside(table)
        try:
            self.execute(f"CREATE TABLE {draft} AS {select}")
            self.execute(f"RENAME TABLE {f'{table} TO {old}, ' * replace}{draft} TO {table}")
        finally:
            self.execute(f"DROP TABLE IF EXISTS {draft}, {old}")

    def obstacle(self, table: str, exists: bool, replace: bool) -> str | None:
        *schema, name = map(self.dialect.literal, name_parts(self.dialect, table))
        if replace and self.fetch(_NO_TRANSACTIONS.format(schema[0] if schema else "DATABASE()", name)):
            return "it is a view, or its engine has no transactions, so a failure would lose its rows. Use InnoDB."
        return None

    def definitions(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        views = "SELECT table_name, view_definition FROM information_schema.views WHERE table_schema <> 'sys'"
        for name, sql in self.fetch(views):
            found.setdefault(name.lower(), []).append(sql)
        return found

    def dependents(self, table: str) -> list[str]:
        indexes = {row[2] for row in self.fetch(f"SHOW INDEX FROM {table}")}
        name = self.dialect.literal(name_parts(self.dialect, table)[-1])
        own = self.fetch(
            f"SELECT 'the trigger', trigger_name FROM information_schema.triggers "
            f"WHERE event_object_table = {name} UNION "
            f"SELECT 'the constraint', constraint_name FROM information_schema.table_constraints "
            f"WHERE table_name = {name}"
        )
        return [*(f"the index {index}" for index in sorted(indexes)), *map(" ".join, own), *super().dependents(table)]

    def _cursor(self) -> Any:
        """One that does not read the whole result first."""
        for package in packages_of(self.connection) & {"pymysql", "MySQLdb"}:
            return self.connection.cursor(importlib.import_module(f"{package}.cursors").SSCursor)
        return super()._cursor()

    @contextlib.contextmanager
    def _all_rows(self) -> Iterator[None]:
        """The session's sql_select_limit would cut a result short in silence."""
        (((limit,),),) = super().stream("SELECT @@sql_select_limit LIMIT 1")
        self.execute(f"SET sql_select_limit = {2**64 - 1}")
        try:
            yield
        finally:
            self.execute(f"SET sql_select_limit = {int(limit)}")

    def _begin(self) -> bool:
        try:
            self.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        except EngineError as error:
            if _IN_TRANSACTION in error.words:
                return False
            raise
        self.execute("START TRANSACTION")
        return True

    def _check_idle(self) -> None:
        if not self._begin():
            raise failure("MySQL commits the open transaction when a table is made. Commit or roll back first.")
        self.execute("COMMIT")


def _finite(cell: object) -> object:
    return None if isinstance(cell, float) and not math.isfinite(cell) else cell
