"""The attributes layout: a row per basket, whose cells are the items `column=value`."""

from __future__ import annotations

import itertools
import math
import numbers
from collections.abc import Iterable, Mapping, Sequence

from fimsql.db.workspace import Workspace, WorkTable
from fimsql.errors import OptionError, SourceError
from fimsql.sources import parsing
from fimsql.sources.columns import is_nested, is_number
from fimsql.sources.reading import BasketRows, Reading
from fimsql.sources.selection import Selection
from fimsql.sources.table import Table

#: A number with more values than this is cut into this many quantiles, unless it is given bins.
MANY_VALUES = 12
QUANTILES = 4
MAX_BINS = 1_000

Bins = int | Sequence[float]


def read_attributes(
    ws: Workspace, table: Table, reading: Reading, columns: Sequence[str], bins: Mapping[str, Bins]
) -> BasketRows:
    asked = {table.find(name, "bin"): _checked(name, cuts) for name, cuts in bins.items()}
    for column in asked.keys() - set(columns):
        raise OptionError(f"`bin=` names {table.titles[column]}, which is not among the attributes.")
    selection = Selection(ws, table, reading, cells=columns)
    titles = [table.titles[column] or column for column in columns]
    kinds = [selection.column(column)[1] for column in columns]
    for title, kind in zip(titles, kinds, strict=True):
        if is_nested(kind):
            raise SourceError(f"The column {title} holds {kind}, not single values. Pick others with `column=`.")

    file = table.file is not None
    cell_list = selection.cell_list(columns, text=True)
    rows = selection.select(cells=cell_list)
    staged = ws.make("sources/cells", rows=rows, names=selection.names, text=True, sparse=False, file=file)
    cells = selection.keyed(staged, counted="place = 0")
    cell, _ = selection.comparable("cell", "VARCHAR")
    values = ws.make("sources/attribute_values", cells=cells, cell=cell)
    sizes = {place: (size, digits) for place, size, digits in ws.fetch("sources/attribute_sizes", values=values)}

    ranges: list[tuple[int, float, float, str]] = []
    readings: dict[str, list[int]] = {}
    for place, (column, title, kind) in enumerate(zip(columns, titles, kinds, strict=True), 1):
        size, with_digits = sizes.get(place, (0, 0))
        if size and not table.titles[column]:
            raise SourceError(
                f"A column has values but no name. If it is the basket's id, add `basket={column}`. "
                "If the header is on a later line, add `skip=`."
            )
        many = with_digits > MANY_VALUES and with_digits * 2 > size and (file or is_number(kind))
        if column not in asked and not many:
            continue
        own = f"(SELECT * FROM {values} WHERE place = {place}) AS own"
        number = _number(ws, selection.table, own, title, kind, required=column in asked)
        if number is None:
            continue
        wanted = asked.get(column, QUANTILES)
        cuts = _quantiles(ws, own, number, wanted) if isinstance(wanted, int) else wanted
        made = [(place, low, high, _range(low, high)) for low, high in itertools.pairwise([-math.inf, *cuts, math.inf])]
        if isinstance(wanted, int):
            change = "" if column in asked else f" Choose others with `bin={title}=...`."
            if column not in asked and title.lower().endswith("id"):
                change = f" If it is the row's id, leave it out with `basket={title}`."
            ws.note(f"{title} was cut into quantiles: {', '.join(name for *_, name in made)}.{change}")
        ranges += made
        readings.setdefault(number, []).append(place)

    items = _items(ws, values, titles, ranges, readings)
    item, _ = selection.comparable("named.item", "VARCHAR")
    present = ws.make("sources/attribute_items", cells=cells, items=items, names=selection.names, item=item)
    whole = ws.make("sources/with_empty", present=present, cells=cells, names=selection.names)
    return selection.finish(whole, "VARCHAR", titles)


def _items(
    ws: Workspace,
    values: WorkTable,
    titles: Sequence[str],
    ranges: Sequence[tuple[int, float, float, str]],
    readings: Mapping[str, list[int]],
) -> WorkTable:
    return ws.make(
        "sources/attribute_names",
        values=values,
        titles=ws.load("titles", {"place": "BIGINT", "title": "VARCHAR"}, list(enumerate(titles, 1))),
        ranges=ws.load("ranges", {"place": "BIGINT", "low": "DOUBLE", "high": "DOUBLE", "label": "VARCHAR"}, ranges),
        readings=readings,
    )


def _number(ws: Workspace, table: Table, own: str, title: str, kind: str, required: bool) -> str | None:
    """An expression for the cell as a number, or None if the column is not one of numbers."""
    if is_number(kind):
        return "CAST(cell AS DOUBLE)"
    try:
        return parsing.number(ws, table, own, "cell", title)
    except parsing.NotNumbers as error:
        if required:
            raise SourceError(f"`bin=` cuts only numbers. {error}") from None
        return None


def _quantiles(ws: Workspace, own: str, number: str, count: int) -> list[float]:
    return [low for (low,) in ws.fetch("sources/quantiles", values=own, number=number, count=count)][1:]


def _checked(name: str, bins: object) -> Bins:
    if isinstance(bins, numbers.Integral) and 2 <= int(bins) <= MAX_BINS:
        return int(bins)
    cuts = list(bins) if isinstance(bins, Iterable) else []
    if cuts and all(isinstance(cut, numbers.Real) and math.isfinite(cut) for cut in cuts):
        return sorted({float(cut) for cut in cuts})
    raise OptionError(
        f"The bins of {name} must be finite cut points, as in `bin={name}=6,18,60`, "
        f"or a number of quantiles from 2 to {MAX_BINS:,}, as in `bin={name}=4`."
    )


def _range(low: float, high: float) -> str:
    return f"{'(' if low == -math.inf else '['}{repr(low).removesuffix('.0')},{repr(high).removesuffix('.0')})"
