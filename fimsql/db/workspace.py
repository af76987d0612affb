"""One run's work tables: their names, the statements that made them, and their removal."""

from __future__ import annotations

import contextlib
import itertools
import logging
import secrets
import time
import weakref
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from fimsql.db.engines.base import Engine, Row
from fimsql.db.render import render
from fimsql.errors import EngineError, FimsqlError

T = TypeVar("T")
log = logging.getLogger("fimsql")


@dataclass(frozen=True)
class WorkTable:
    """Prints as its name, so that templates can select from it."""

    name: str
    rows: int

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Statement:
    step: str
    sql: str
    seconds: float


class Workspace:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.statements: list[Statement] = []
        #: Sentences for the user about the data and the run.
        self.notes: list[str] = []
        #: Undoes what is not a table, such as a registered frame or a scratch file, on `close`.
        self.cleanup = contextlib.ExitStack()
        self._prefix = f"fimsql_{secrets.token_hex(4)}"
        self._serial = itertools.count(1)
        self._tables: list[str] = []
        self._finalizer = weakref.finalize(self, engine.drop_later, self._tables)

    def name(self, stem: str) -> str:
        """A name that no other run uses."""
        return f"{self._prefix}_{next(self._serial)}_{stem}"

    def render(self, template: str, /, **context: object) -> str:
        """A template's SELECT, to stand inside another template."""
        return render(self.engine.dialect, template, **context)

    def sql(self, template: str, /, **context: object) -> str:
        """A template's SELECT, as the engine reads it."""
        return self.engine.dialect.translate(self.render(template, **context))

    def make(self, template: str, /, **context: object) -> WorkTable:
        return self.make_from(template.rpartition("/")[2], self.sql(template, **context))

    def make_from(self, step: str, select: str) -> WorkTable:
        """A work table from a SELECT in the engine's dialect."""
        name = self._own(step)
        shown = f"CREATE TEMP TABLE {name} AS\n{select}"
        return WorkTable(name, self.run(step, shown, lambda: self.engine.create(name, select)))

    def load(self, stem: str, columns: Mapping[str, str], rows: Sequence[Row]) -> WorkTable:
        """A small work table from Python values, which are never pasted into SQL."""
        name = self._own(stem)
        self.engine.load(name, columns, rows)
        return WorkTable(name, len(rows))

    def fetch(self, template: str, /, **context: object) -> list[Row]:
        select = self.sql(template, **context)
        return self.run(template.rpartition("/")[2], select, lambda: self.engine.fetch(select))

    def row(self, template: str, /, **context: object) -> Row:
        (row,) = self.fetch(template, **context)
        return row

    def union(self, tables: Sequence[WorkTable]) -> str:
        """All the rows of these tables, to select from."""
        return str(tables[0]) if len(tables) == 1 else f"({self.render('union', tables=tables)})"

    def note(self, sentence: str) -> None:
        if sentence not in self.notes:
            self.notes.append(sentence)

    def holds(self, table: object) -> bool:
        return str(table) in self._tables

    def drop(self, *tables: object) -> None:
        """Drop these work tables. Anything else, such as None or a subquery, is passed over."""
        for name in map(str, tables):
            if name in self._tables:
                self.engine.drop(name)
                self._tables.remove(name)

    @contextlib.contextmanager
    def undone_on_failure(self) -> Iterator[None]:
        """Drop the tables made inside the block if it fails, or is interrupted."""
        before = set(self._tables)
        try:
            yield
        except BaseException:
            with contextlib.suppress(EngineError):  # an aborted transaction or a lost connection
                self.drop(*(name for name in self._tables if name not in before))
            raise

    @contextlib.contextmanager
    def scratch(self) -> Iterator[list[object]]:
        """Drop the tables made inside the block, but for those added to the list. A failure drops them all."""
        before = set(self._tables)
        keep: list[object] = []
        with self.undone_on_failure():
            yield keep
        kept = before.union(map(str, keep))
        self.drop(*(name for name in self._tables if name not in kept))

    def check_open(self) -> None:
        if not self._finalizer.alive:
            raise FimsqlError("This result is closed, and its tables are gone. Fetch, save or write them first.")

    def close(self) -> None:
        if not self._finalizer.alive:
            return
        try:
            with contextlib.suppress(EngineError):  # what is left is dropped by the next run, or with the session
                self.drop(*self._tables)
        finally:
            self._finalizer()
            try:
                self.cleanup.close()
            finally:
                self.engine.close()

    def _own(self, stem: str) -> str:
        self.check_open()
        # Listed before it exists, since Ctrl-C can arrive just after it is made.
        self._tables.append(self.name(stem))
        return self._tables[-1]

    def run(self, step: str, sql: str, action: Callable[[], T]) -> T:
        """Do `action`, and record it as the statement `sql`."""
        self.check_open()
        started = time.perf_counter()
        try:
            result = action()
        except EngineError as error:
            error.add_note(f"The step that failed: {step}")
            raise
        self.statements.append(Statement(step, sql, time.perf_counter() - started))
        log.debug("%s;\n-- %.3f s", sql, self.statements[-1].seconds)
        return result


class cached_table(Generic[T]):
    """Like `cached_property`, on an object with a `ws`, but made again if a failure has since dropped the table."""

    def __init__(self, make: Callable[[Any], T]) -> None:
        self._make = make
        self._key = f"_cached_{make.__name__}"
        self.__doc__ = make.__doc__

    def __get__(self, owner: Any, _: type | None = None) -> T:
        cache = vars(owner)
        if not owner.ws.holds(cache.get(self._key)):
            cache[self._key] = self._make(owner)
        return cache[self._key]  # type: ignore[no-any-return]
