"""Saves a result as a table, and loses nothing of the user's."""

from __future__ import annotations

import contextlib
import datetime
from collections.abc import Iterator
from dataclasses import dataclass

from fimsql.db.engines.base import Columns, Store
from fimsql.db.names import name_parts
from fimsql.db.push import push
from fimsql.db.query import Query
from fimsql.db.session import Session
from fimsql.sources import Inputs
from fimsql.spec.errors import EngineError, OptionError

#: Every result has one of these.
_TELLTALE = {"count", "count_a", "rank", "hits", "length", "new_count"}


@dataclass(frozen=True)
class Saving:
    name: str
    replace: bool = False
    append: bool = False

    def __post_init__(self) -> None:
        if self.replace and self.append:
            raise OptionError("Give `replace=True` or `append=True`, not both.")

    def rehearse(self, ws: Session) -> None:
        """Refuse now what can be known without the result."""
        store, table, old = self._found(ws)
        if self.append and old and not ("mined_at" in _by_name(old) and _is_result(old)):
            raise self._no_history()
        try:
            store.rehearse(table, old is not None, self.replace)
        except EngineError as error:
            raise OptionError(f"The result could not be saved as {self.name}: {error.words}") from None

    def save(self, ws: Session, rows: Query, inputs: Inputs, no_baskets: bool) -> None:
        name, (store, table, old) = self.name, self._found(ws)
        if old and no_baskets:
            raise OptionError(
                f"The source gave no basket with an item, so {name} is left as it is. Check the source and `where=`."
            )
        if self.append:
            now = datetime.datetime.now(datetime.UTC).replace(tzinfo=None).isoformat(" ", "microseconds")
            rows = ws.query("output/table:stamped", rows=rows, now=now)
        with _select_in(store, ws, rows) as select:
            if old is None:
                return store.save(table, select, replace=False)
            new = store.columns_for(select)
            if _by_name(old) == _by_name(new):
                spelled = {column.lower(): column for column, _ in old}
                write = store.append if self.append else store.refill
                return write(table, [spelled[column.lower()] for column, _ in new], select)
            if self.append:
                raise self._no_history()
            if old in map(store.columns_of, inputs.tables(name_parts(store.dialect, name)[-1])):
                raise OptionError(f"{name} is an input of this run, and would be lost. Save to another table.")
            if not _is_result(old):
                raise OptionError(f"{name} holds no result of fimsql's. Save to another table, or drop it yourself.")
            if dependents := store.dependents(table):
                raise OptionError(
                    f"{name} has other columns than this result, and replacing it would break "
                    f"{', '.join(dependents[:5])}. Save to another table, or drop that one yourself."
                )
            return store.save(table, select, replace=True)

    def _found(self, ws: Session) -> tuple[Store, str, Columns | None]:
        """Where it goes, its name there, and the columns that it has now."""
        store = ws.origin
        if not isinstance(store, Store):
            raise OptionError("fimsql can pull from this database, but cannot write to it. Write a file instead.")
        table = store.destination(self.name)
        old = store.columns_of(table)
        if old is not None and not (self.replace or self.append):
            raise OptionError(
                f"The table {self.name} already exists. Choose another name, or add `replace=True` or `append=True`."
            )
        if self.replace and old and "mined_at" in _by_name(old):
            raise OptionError(f"{self.name} is a history. Add to it with `append=True`, or drop it yourself.")
        return store, table, old

    def _no_history(self) -> OptionError:
        return OptionError(
            f"{self.name} has other columns than this result with its mined_at, so it is left as it is. "
            "Give the options that it was made with, or `append=True` to a new table."
        )


@contextlib.contextmanager
def _select_in(store: Store, ws: Session, rows: Query) -> Iterator[str]:
    """The rows as a SELECT that runs in the store. What was mined after a pull is first sent back."""
    if store is ws.engine:
        yield ws.sql(rows)
        return
    name = ws.name("result")
    try:
        _, cells = push(ws.engine, ws.sql(rows), store, lambda columns, values: store.load(name, columns, values))
        named = (f"{cell} AS {store.dialect.quote(title)}" for title, cell in cells.items())
        yield f"SELECT {', '.join(named)} FROM {name}"
    finally:
        with contextlib.suppress(EngineError):
            store.drop(name)


def _is_result(columns: Columns) -> bool:
    return bool(_TELLTALE & _by_name(columns).keys())


def _by_name(columns: Columns) -> dict[str, str]:
    return {name.lower(): kind for name, kind in columns}
