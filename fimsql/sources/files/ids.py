"""A text file's column of ids, where exports and spreadsheets also put what is no id."""

from __future__ import annotations

from fimsql.db.query import Relation
from fimsql.db.session import Session
from fimsql.sources.columns import Typed
from fimsql.sources.values.text_column import blanked, lossless
from fimsql.sources.values.words import MARGIN, MISSING, NO_ID, SUBTOTAL, TOTALS
from fimsql.spec.errors import SourceError
from fimsql.spec.wording import counted


def without_nulls(ws: Session, rows: Relation, cell: str) -> Typed:
    """Among integers every word for a missing value is one; among other ids, NA could be a name."""
    whole = lossless(ws, rows, ws.expression("sources/values/blanked", cell=cell, blanks=MISSING, fold=True))
    return whole if whole[1] != "VARCHAR" else (blanked(ws, cell, NO_ID), "VARCHAR")


def without_summaries(ws: Session, rows: Relation, key: str, item: str | None, margins: bool) -> Relation:
    """Leave out totals, subtotals and remarks that stand where an id should."""
    context = {"rows": rows, "key": key, "item": item, "totals": (*TOTALS, *[MARGIN] * margins), "subtotal": SUBTOTAL}
    suspects = ws.make("sources/files/summaries:suspects", **context)
    summaries = suspects.rows and ws.make("sources/files/summaries:confirmed", suspects=suspects, **context)
    if not summaries or not summaries.rows:
        return rows
    number, example = ws.row("sources/select", source=summaries, columns={"n": "sum(n)", "id": "min(id)"}, where=None)
    ws.note(f"Passed over {counted(int(number), 'row')} of totals or remarks, such as {example[:60]!r}.")
    return ws.query("sources/files/summaries:without", summaries=summaries, **context)


def check_filled(ws: Session, rows: Relation, key: str, item: str, title: str) -> None:
    """Refuse ids that stand on a basket's first row only, as in a pivot table: every basket would have one item."""
    runs, repeats = ws.row("sources/files/probes:blank_runs", rows=rows, key=key, item=item)
    if runs > 1 and not repeats:
        raise SourceError(
            f"No {title} stands on two rows, and the rows between them have none. If those belong to the {title} above "
            "them, fill it down first: a pivot table can repeat its labels."
        )
