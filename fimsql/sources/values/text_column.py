"""A column of text that may hold something else. Its first values suggest readings, and all must bear one out."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from fimsql.db.query import Relation
from fimsql.db.session import Session
from fimsql.sources.columns import Typed
from fimsql.sources.table import SourceTable
from fimsql.sources.values.words import MISSING


@dataclass(frozen=True)
class TextColumn:
    ws: Session
    table: SourceTable
    rows: Relation
    #: An expression over `rows`.
    cell: str
    #: How a message names it, as in "The column price".
    subject: str

    @classmethod
    def of(cls, ws: Session, table: SourceTable, column: str) -> TextColumn:
        cell = ws.dialect.column(column) if table.all_text else f"trim(CAST({ws.dialect.column(column)} AS VARCHAR))"
        return cls(ws, table, table.rows, cell, f"The column {table.titles[column]}")

    @cached_property
    def sample(self) -> list[str]:
        found = self.ws.fetch("sources/values/probes:first_values", rows=self.rows, cell=self.cell, missing=MISSING)
        return [value for (value,) in found]

    def misfits(self, readings: Sequence[str]) -> list[str | None]:
        """For each way of reading it, a value that cannot be read so."""
        context = {"rows": self.rows, "cell": self.cell, "readings": readings, "missing": MISSING}
        return list(self.ws.row("sources/values/probes:misfits", None, **context))

    def example(self, condition: str) -> str | None:
        return example(self.ws, self.rows, self.cell, condition)

    def as_blank(self, value: str) -> str:
        """Advice for a value that may stand for none."""
        return f" If it stands for a blank, add `missing={value[:30]!r}`." * bool(self.table.file)

    def present(self) -> str:
        """NULL where it holds one of the words for a missing number or date."""
        return self.ws.expression("sources/values/blanked", cell=self.cell, blanks=MISSING, fold=True)


def example(ws: Session, rows: Relation, cell: str, condition: str) -> str | None:
    """A value that meets the condition, if there is one."""
    found = ws.fetch("sources/values/probes:example", rows=rows, cell=cell, condition=condition)
    return next((value for (value,) in found), None)


def lossless(ws: Session, rows: Relation, cell: str, kinds: Sequence[str] = ("BIGINT",)) -> Typed:
    """The cell as a number if every value would be written back as it stands. So 007 keeps its column text."""
    for kind in kinds:
        changed = f"CAST(TRY_CAST({cell} AS {kind}) AS VARCHAR) IS DISTINCT FROM {cell}"
        if example(ws, rows, cell, changed) is None:
            return f"CAST({cell} AS {kind})", kind
    return cell, "VARCHAR"


def blanked(ws: Session, cell: str, blanks: Sequence[str]) -> str:
    """NULL where the cell holds one of these texts."""
    return ws.expression("sources/values/blanked", cell=cell, blanks=blanks, fold=False) if blanks else cell
