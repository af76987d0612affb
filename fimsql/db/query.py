"""What a template can select from. A work table lives for as long as some value can still read it."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Self

#: What a script takes any number of rows or items to be. One more still fits an INTEGER.
MANY = 2**31 - 2
_read: ContextVar[set[WorkTable]] = ContextVar("read")


class WorkTable:
    """Prints as its name."""

    def __init__(self, name: str, rows: int | Callable[[], int]) -> None:
        self.name, self._rows = name, rows

    @property
    def rows(self) -> int:
        """Where that takes a statement, they are counted only when asked for."""
        if callable(self._rows):
            self._rows = self._rows()
        return self._rows

    @property
    def counted(self) -> bool:
        return not callable(self._rows)

    def holding(self, rows: int) -> Self:
        """Record its number of rows, which was learnt in some other way."""
        self._rows = rows
        return self

    def __str__(self) -> str:
        _read.get(set()).add(self)
        return self.name


@dataclass(frozen=True)
class Query:
    """A SELECT in the templates' dialect, with the work tables that it reads. Prints as a subquery."""

    select: str
    reads: frozenset[WorkTable] = frozenset()

    def __str__(self) -> str:
        _read.get(set()).update(self.reads)
        return f"(\n{self.select}\n)"


class Folded(WorkTable):
    """A step that was not stored. It prints as a subquery, and so runs inside each statement that reads it."""

    def __init__(self, step: str, query: Query, rows: Callable[[], int]) -> None:
        super().__init__(step, rows)
        self._query = query

    def __str__(self) -> str:
        return str(self._query)


#: A `str` is the user's own table or SELECT, already wrapped by `Dialect.native`.
Relation = WorkTable | Query | str


def used_up(tables: list[WorkTable]) -> Iterator[WorkTable]:
    """Takes each table out of the list in turn. Once read it can then be dropped, and need not be spilled to disk."""
    while tables:
        yield tables.pop(0)


@contextlib.contextmanager
def reading() -> Iterator[set[WorkTable]]:
    """Collects the work tables that are printed inside the block, directly or by a query."""
    token = _read.set(tables := set[WorkTable]())
    try:
        yield tables
    finally:
        _read.reset(token)
