"""One run on an engine: its statements, its work tables and their removal."""

from __future__ import annotations

import contextlib
import functools
import itertools
import logging
import secrets
import time
import weakref
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from fimsql.db.dialect import Dialect
from fimsql.db.engines.base import Engine, Remote, Row
from fimsql.db.query import Query, Relation, WorkTable
from fimsql.db.workspace import Statement, Workspace, step_of
from fimsql.spec.errors import EngineError, FimsqlError

T = TypeVar("T")
log = logging.getLogger("fimsql")
_DROPPED_TOGETHER = 50


class Session(Workspace):
    """A work table that nothing can read any more is dropped before the next statement, and the rest on `close`."""

    sees_data = True

    def __init__(self, engine: Engine, release: Callable[[], object] = lambda: None) -> None:
        """`release` gives a borrowed connection back, once all is closed."""
        super().__init__(engine.dialect)
        self.engine, self._release = engine, release
        #: Undoes what is not a table, such as a registered frame or a scratch file, on `close`.
        self.cleanup = contextlib.ExitStack()
        #: Each is given every statement that has run, and may refuse its result.
        self.checks: list[Callable[[str], None]] = []
        #: Queries whose text the user holds, so that their tables must stay.
        self.kept: set[Query] = set()
        #: The copy of standard input, which can be read only once.
        self.piped: Path | None = None
        self._holders: weakref.WeakSet[object] = weakref.WeakSet()
        self._prefix = f"fimsql_{secrets.token_hex(4)}"
        self._serial = itertools.count(1)
        self._made: list[str] = []
        self._in_use: weakref.WeakValueDictionary[str, WorkTable] = weakref.WeakValueDictionary()
        self._finalizer = weakref.finalize(self, engine.drop_later, self._made)

    @property
    def memory(self) -> int | None:
        return self.engine.memory

    @property
    def origin(self) -> Engine | Remote:
        """Where the user's tables are: the engine, or what it pulls from."""
        return self.engine.remote or self.engine

    @property
    def source_dialect(self) -> Dialect:
        """That of the user's names and SQL."""
        return self.origin.dialect

    def name(self, step: str) -> str:
        """A name that no other run uses."""
        return f"{self._prefix}_{next(self._serial)}_{step}"

    def make(self, template: str, /, **context: object) -> WorkTable:
        name, select = self.name(step := step_of(template)), self.sql(self.query(template, **context))
        shown = f"CREATE TEMP TABLE {name} AS\n{select}"
        with self.engine.lock:
            rows = self.run(step, shown, lambda: self.engine.create(self._listed(name), select))
            return self._own(name, functools.partial(_count, self.engine, name) if rows is None else rows)

    def load(self, step: str, columns: Mapping[str, str], rows: Sequence[Row]) -> WorkTable:
        self.check_open()
        with self.engine.lock:
            self.engine.load(name := self._listed(self.name(step)), columns, rows)
            return self._own(name, len(rows))

    def fetch(self, template: str, /, assume: Sequence[Row] | None = None, **context: object) -> list[Row]:
        select = self.sql(self.query(template, **context))
        return self.run(step_of(template), select, lambda: self.engine.fetch(select))

    def columns(self, rows: Relation) -> dict[str, str]:
        """Their names, with their types as DuckDB names them."""
        return dict(self.engine.describe(self.sql(self.query("db/relations:all", rows=rows))))

    def kind(self, rows: Relation, column: str) -> str:
        """The type of one of fimsql's own columns, whose name an engine may spell in capitals."""
        return next(kind for name, kind in self.columns(rows).items() if name.lower() == column)

    def run(self, step: str, sql: str, action: Callable[[], T]) -> T:
        """Do `action`, and record it as the statement `sql`."""
        self.check_open()
        self._drop_unused(least=_DROPPED_TOGETHER if self.engine.distant else 1)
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

    def begin(self, notes: Sequence[str]) -> None:
        """Start another question, with the notes that hold for it too."""
        self.check_open()
        self.notes = list(notes)

    def hold(self, holder: object) -> None:
        """Stay open for a result or a table."""
        self._holders.add(holder)

    def let_go(self, holder: object) -> None:
        """Close, unless another holder is still in use."""
        self._holders.discard(holder)
        if not self._holders:
            self.close()

    @property
    def closed(self) -> bool:
        return not self._finalizer.alive

    def check_open(self) -> None:
        if self.closed:
            raise FimsqlError("This result is closed, and its tables are gone. Fetch, save or write them first.")

    def close(self) -> None:
        if self.closed:
            return
        self._in_use.clear()
        try:
            with contextlib.suppress(EngineError):  # what is left is dropped by the next run, or with the session
                self._drop_unused()
        finally:
            self._finalizer()
            try:
                self.cleanup.close()
            finally:
                self.engine.close()
                self._release()

    def _drop_unused(self, least: int = 1) -> None:
        with self.engine.lock:
            if len(unused := [name for name in self._made if name not in self._in_use]) >= least:
                self.engine.drop_all(unused)
                self._made[:] = [name for name in self._made if name not in unused]

    def _listed(self, name: str) -> str:
        # Listed before it exists, since Ctrl-C can arrive just after it is made.
        self._made.append(name)
        return name

    def _own(self, name: str, rows: int | Callable[[], int]) -> WorkTable:
        table = self._in_use[name] = WorkTable(name, rows)
        return table


def _count(engine: Engine, name: str) -> int:
    return int(engine.fetch(f"SELECT COUNT(*) FROM {name}")[0][0])
