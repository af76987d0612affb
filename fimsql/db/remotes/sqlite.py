"""SQLite."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar

from fimsql.db.dialect import Dialect
from fimsql.db.names import name_parts
from fimsql.db.remotes.writable import Writable


class SQLite(Writable):
    dialect = Dialect("sqlite")
    drivers: ClassVar = {"sqlite3"}
    types: ClassVar = {"BIGINT": "INTEGER", "DOUBLE": "REAL", "VARCHAR": "TEXT"}
    placeholder = "?"
    no_such_table = "no such table"
    declared = "SELECT name, type FROM pragma_table_info('{0}')"
    #: The file, for as long as it is open read-only.
    _path: Path | None = None

    @classmethod
    def open(cls, path: Path) -> SQLite:
        opened = cls(_connect(path, "ro"), owned=True)
        opened._path = path
        return opened

    @contextlib.contextmanager
    def writing(self) -> Iterator[None]:
        """A savepoint, which is a transaction of its own unless the caller has one."""
        if self._path:
            self.connection.close()
            self.connection, self._path = _connect(self._path, "rw"), None
        self.execute("SAVEPOINT fimsql")
        try:
            yield
        except BaseException:
            self.execute("ROLLBACK TO fimsql")
            raise
        finally:
            self.execute("RELEASE fimsql")

    def save(self, table: str, select: str, replace: bool) -> None:
        with self.writing():
            if replace:
                self.execute(f"DROP TABLE {table}")
            self.execute(f"CREATE TABLE {table} AS {select}")

    def definitions(self) -> dict[str, list[str]]:
        return {
            name.lower(): [sql] for name, sql in self.fetch("SELECT name, sql FROM sqlite_master WHERE type = 'view'")
        }

    def dependents(self, table: str) -> list[str]:
        name = self.dialect.literal(name_parts(self.dialect, table)[-1])
        own = self.fetch(
            "SELECT type, name FROM sqlite_master "
            f"WHERE type IN ('index', 'trigger') AND tbl_name = {name} COLLATE NOCASE"
        )
        return [*(f"the {kind} {name}" for kind, name in own), *super().dependents(table)]


def _connect(path: Path, mode: str) -> Any:
    import sqlite3

    return sqlite3.connect(f"{path.as_uri()}?mode={mode}", uri=True, check_same_thread=False)
