"""What a template can select from. A work table lives for as long as some value can still read it."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass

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


#: A `str` is the user's own table or SELECT, already wrapped by `Dialect.native`.
Relation = WorkTable | Query | str


@contextlib.contextmanager
def reading() -> Iterator[set[WorkTable]]:
    """Collects the work tables that are printed inside the block, directly or by a query."""
    token = _read.set(tables := set[WorkTable]())
    try:
        yield tables
    finally:
        _read.reset(token)
