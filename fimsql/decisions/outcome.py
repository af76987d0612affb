"""A table that owns its work tables."""

from __future__ import annotations

from types import TracebackType

from fimsql.table import Table


class Outcome(Table):
    """Its rows stay in the database until `close`, which a `with` block calls."""

    #: How it was made, in words.
    summary = ""

    @property
    def notes(self) -> list[str]:
        return self._ws.notes

    def close(self) -> None:
        self._ws.close()

    def __enter__(self) -> Outcome:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, traceback: TracebackType | None) -> None:
        self.close()
