"""A database without arrays that results can be written back to. Lists go there as JSON text."""

from __future__ import annotations

import contextlib
import re
import secrets
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar

from fimsql.db.engines.base import Columns, Row, Store, failure
from fimsql.db.remotes.dbapi import DBAPI


class Writable(DBAPI, Store):
    #: The packages of its drivers.
    drivers: ClassVar[set[str]]
    #: Its words for the types of a loaded table, and for a bound value.
    types: ClassVar[Mapping[str, str]]
    placeholder: ClassVar[str]
    #: Gives the name and the declared type of each column of the work table {0}.
    declared: ClassVar[str]

    @abstractmethod
    def writing(self) -> contextlib.AbstractContextManager[object]:
        """All of the block's changes are made, or none."""

    def fetch(self, select: str) -> list[Row]:
        return [row for batch in self.stream(select) for row in batch]

    def execute(self, sql: str) -> None:
        with self._execute(sql):
            pass

    def load(self, name: str, columns: Mapping[str, str], rows: Sequence[Row]) -> None:
        kinds = ", ".join(f"{column} {self.types[kind]}" for column, kind in columns.items())
        insert = f"INSERT INTO {name} VALUES ({', '.join([self.placeholder] * len(columns))})"
        with self.writing(), contextlib.closing(self.connection.cursor()) as cursor:
            self.execute(f"CREATE TEMPORARY TABLE {name} ({kinds})")
            try:
                cursor.executemany(insert, rows)
            except Exception as error:  # every driver has its own
                raise failure(str(error), insert) from None

    def drop(self, name: str) -> None:
        self.execute(f"DROP TABLE IF EXISTS {name}")

    def columns_for(self, select: str) -> Columns:
        """It tells only whether each is text, which is what matters: an integer column would take 007 as 7."""
        with self.snapshot():
            name = f"fimsql_{secrets.token_hex(4)}"
            self.execute(f"CREATE TEMPORARY TABLE {name} AS SELECT * FROM ({select}) AS described WHERE 1 = 0")
            columns = self.fetch(self.declared.format(name))
            self.drop(name)
        return [
            (column, "VARCHAR" if re.search("(?i)char|text|json", str(kind)) else "") for column, kind, *_ in columns
        ]

    def typed(self, cell: str, kind: str) -> str:
        return cell

    def refill(self, table: str, columns: Sequence[str], select: str) -> None:
        with self.writing():
            self.delete_and_insert(table, columns, select)

    def append(self, table: str, columns: Sequence[str], select: str) -> None:
        with self.writing():
            super().append(table, columns, select)

    def rehearse(self, table: str, exists: bool, replace: bool) -> None:
        with self.writing() if exists else contextlib.nullcontext():
            super().rehearse(table, exists, replace)
            if exists and replace:
                self.execute(f"DELETE FROM {table} WHERE 1 = 0")
