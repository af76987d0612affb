"""One run's work tables: their names, the statements that made them, and their removal."""

from __future__ import annotations

import contextlib
import itertools
import logging
import re
import secrets
import time
import weakref
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from fimsql.db.engines.base import Engine, Row
from fimsql.db.query import Query, Rows, WorkTable
from fimsql.db.render import render
from fimsql.errors import EngineError, FimsqlError, Note

T = TypeVar("T")
log = logging.getLogger("fimsql")


@dataclass(frozen=True)
class Statement:
    step: str
    sql: str
    seconds: float


class Workspace:
    """A work table that nothing can read any more is dropped before the next statement, and the rest on `close`."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.dialect = engine.dialect
        self.statements: list[Statement] = []
        #: Sentences for the user about the data and the run.
        self.notes: list[str] = []
        #: Undoes what is not a table, such as a registered frame or a scratch file, on `close`.
        self.cleanup = contextlib.ExitStack()
        #: Each is given every statement that has run, and may refuse its result.
        self.checks: list[Callable[[str], None]] = []
        self._prefix = f"fimsql_{secrets.token_hex(4)}"
        self._serial = itertools.count(1)
        self._made: list[str] = []
        self._in_use: weakref.WeakValueDictionary[str, WorkTable] = weakref.WeakValueDictionary()
        self._finalizer = weakref.finalize(self, engine.drop_later, self._made)

    def name(self, stem: str) -> str:
        """A name that no other run uses."""
        return f"{self._prefix}_{next(self._serial)}_{stem}"

    def query(self, template: str, /, **context: object) -> Query:
        """A template's SELECT, to stand inside another template."""
        return render(self.dialect, template, **context)

    def expression(self, template: str, /, **context: object) -> str:
        """A template that gives an expression, and reads no table."""
        return self.query(template, **context).select

    def sql(self, query: Query) -> str:
        """As the engine reads it."""
        return self.dialect.translate(query.select)

    def make(self, template: str, /, **context: object) -> WorkTable:
        step, query = _step(template), self.query(template, **context)
        name, select = self.name(step), self.sql(query)
        shown = f"CREATE TEMP TABLE {name} AS\n{select}"
        with self.engine.lock:
            return self._own(name, self.run(step, shown, lambda: self.engine.create(self._listed(name), select)))

    def load(self, stem: str, columns: Mapping[str, str], rows: Sequence[Row]) -> WorkTable:
        """A small work table from Python values, which are never pasted into SQL."""
        self.check_open()
        with self.engine.lock:
            self.engine.load(name := self._listed(self.name(stem)), columns, rows)
            return self._own(name, len(rows))

    def fetch(self, template: str, /, **context: object) -> list[Row]:
        select = self.sql(self.query(template, **context))
        return self.run(_step(template), select, lambda: self.engine.fetch(select))

    def row(self, template: str, /, **context: object) -> Row:
        (row,) = self.fetch(template, **context)
        return row

    def columns(self, rows: Rows) -> dict[str, str]:
        """Their names, with their types as DuckDB names them."""
        return dict(self.engine.describe(self.sql(self.query("all", rows=rows))))

    def union(self, tables: Sequence[WorkTable]) -> WorkTable | Query:
        """All the rows of these tables."""
        return tables[0] if len(tables) == 1 else self.query("union", tables=tables)

    def note(self, sentence: str) -> None:
        if (note := Note(sentence)) not in self.notes:
            self.notes.append(note)

    def run(self, step: str, sql: str, action: Callable[[], T]) -> T:
        """Do `action`, and record it as the statement `sql`."""
        self.check_open()
        self.drop_unused()
        started = time.perf_counter()
        try:
            result = action()
        except EngineError as error:
            error.add_note(f"The step that failed: {step}")
            raise
        finally:
            for check in self.checks:
                check(sql)
        self.statements.append(Statement(step, sql, time.perf_counter() - started))
        log.debug("%s;\n-- %.3f s", sql, self.statements[-1].seconds)
        return result

    def drop_unused(self) -> None:
        with self.engine.lock:
            for name in [name for name in self._made if name not in self._in_use]:
                self.engine.drop(name)
                self._made.remove(name)

    def check_open(self) -> None:
        if not self._finalizer.alive:
            raise FimsqlError("This result is closed, and its tables are gone. Fetch, save or write them first.")

    def close(self) -> None:
        if not self._finalizer.alive:
            return
        self._in_use.clear()
        try:
            with contextlib.suppress(EngineError):  # what is left is dropped by the next run, or with the session
                self.drop_unused()
        finally:
            self._finalizer()
            try:
                self.cleanup.close()
            finally:
                self.engine.close()

    def _listed(self, name: str) -> str:
        # Listed before it exists, since Ctrl-C can arrive just after it is made.
        self._made.append(name)
        return name

    def _own(self, name: str, rows: int) -> WorkTable:
        table = self._in_use[name] = WorkTable(name, rows)
        return table


def _step(template: str) -> str:
    return re.split("[/:]", template)[-1]
