"""The onehot layout: a row per basket and a column per item."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence

from fimsql.db.session import Session
from fimsql.sources.basket_rows import BasketRows
from fimsql.sources.columns import as_one_list, is_number, is_text
from fimsql.sources.layouts.basket_columns import BasketColumns
from fimsql.sources.table import SourceTable
from fimsql.sources.values.words import MARGIN, MISSING, NO, TOTALS, YES
from fimsql.spec.errors import SourceError
from fimsql.spec.source import SourceSpec

_ID = re.compile(r"(?i)|unnamed: 0|index|t?id|.*[ _.]id|(transaction|basket|order|invoice)[ _]?(id|no|number)?")
# With fewer baskets than this, quantities may well all differ.
_ENOUGH_TO_TELL_IDS = 20
_REMEDY = "If the column is the basket's id, add `basket={0}`. To mine only some columns, name them with `column=`."


def read_onehot(ws: Session, table: SourceTable, spec: SourceSpec, columns: Sequence[str], picked: bool) -> BasketRows:
    if table.all_text and not picked and len(columns) > 1 and _is_total(table, columns):
        ws.note(f"The last column, {table.titles[columns[-1]]}, was taken for a column of totals, and left out.")
        columns = columns[:-1]
    basket = BasketColumns(ws, table, spec, cells=columns, unticked=True)
    titles = [table.titles[column] for column in columns]
    kinds = [basket.column(column)[1] for column in columns]
    for title, kind in zip(titles, kinds, strict=True):
        if not (is_number(kind) or is_text(kind) or kind in ("BOOLEAN", '"NULL"')):
            raise SourceError(f"The column {title} holds {kind}, not 0/1 or yes/no. {_REMEDY.format(title)}")

    text = any(map(is_text, kinds))
    cells = basket.cells(columns, text=text, sparse=True)
    ticked = ws.expression("sources/layouts/onehot:ticked", text=text, yes=YES, no=(*NO, *MISSING))

    found = ws.fetch("sources/layouts/onehot:columns", cells=cells, ticked=ticked, text=text)
    baskets = found[0][1] if found else 0
    for place, _, distinct, misfit in found[1:]:
        title = titles[place - 1]
        remedy = _REMEDY.format(title or columns[place - 1])
        if misfit is not None:
            remedy += f" If each cell names an item, use {as_one_list(table.titles.values())}."
            raise SourceError(f"The column {title} holds {misfit!r}, not 0/1, a quantity or yes/no. {remedy}")
        numbered = distinct >= max(2, baskets - 1) and (baskets >= _ENOUGH_TO_TELL_IDS or _ID.fullmatch(title))
        if numbered and not picked:
            raise SourceError(f"The column {title or place} has another number in each row, like an id. {remedy}")
        if not title:
            raise SourceError(f"Column {columns[place - 1]} has values but no name. {remedy}")

    names = ws.load("names", {"place": "BIGINT", "item": "VARCHAR"}, list(enumerate(titles, 1)))
    return basket.finish_cells(cells, names, ticked)


def _is_total(table: SourceTable, columns: Sequence[str]) -> bool:
    title = table.titles[columns[-1]]
    rows = zip(*(table.head[column] for column in columns), strict=True)
    try:
        return title in TOTALS or (
            title == MARGIN
            and all(math.isclose(sum(float(cell or 0) for cell in row[:-1]), float(row[-1])) for row in rows)
        )
    except ValueError:
        return False
