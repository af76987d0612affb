"""The attributes layout: a row per basket, whose cells are the items `column=value`."""

from __future__ import annotations

import itertools
import math
import numbers
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from fimsql.db import spelling
from fimsql.db.query import Query, WorkTable
from fimsql.db.session import Session
from fimsql.sources.basket_rows import BasketRows
from fimsql.sources.columns import is_nested, is_number
from fimsql.sources.layouts.basket_columns import BasketColumns
from fimsql.sources.table import SourceTable
from fimsql.sources.values.numbers import NotNumbers
from fimsql.sources.values.numbers import numbers as text_numbers
from fimsql.sources.values.numbers import readings as number_readings
from fimsql.sources.values.text_column import TextColumn, blanked
from fimsql.spec.errors import OptionError, SourceError
from fimsql.spec.source import SourceSpec

#: A number with more values than this is cut into this many quantiles, unless it is given bins.
MANY_VALUES = 12
QUANTILES = 4
MAX_BINS = 1_000
_FEW_WORDS = 3

Bins = int | Sequence[float]


def read_attributes(
    ws: Session, table: SourceTable, spec: SourceSpec, columns: Sequence[str], bins: Mapping[str, Bins]
) -> BasketRows:
    asked = {table.find(name, "bin"): _checked(name, cuts) for name, cuts in bins.items()}
    for column in asked.keys() - set(columns):
        raise OptionError(f"`bin=` names {table.titles[column]}, which is not among the attributes.")
    basket = BasketColumns(ws, table, spec, cells=columns)
    titles = [table.titles[column] or column for column in columns]
    kinds = [basket.column(column)[1] for column in columns]
    for title, kind in zip(titles, kinds, strict=True):
        if is_nested(kind):
            raise SourceError(f"The column {title} holds {kind}, not single values. Pick others with `column=`.")

    cells = basket.cells(columns, text=True, sparse=False)
    cell, _ = basket.comparable("cell", "VARCHAR")
    values = ws.make("sources/layouts/attributes:values", cells=cells, cell=cell)
    sizes = {place: figures for place, *figures in ws.fetch("sources/layouts/attributes:sizes", values=values)}

    ranges: list[tuple[int, float, float, str]] = []
    readings: dict[str, list[int]] = {}
    for place, (column, title, kind) in enumerate(zip(columns, titles, kinds, strict=True), 1):
        size, figures = sizes.get(place, (0, 0))
        if size and not table.titles[column]:
            raise SourceError(
                f"A column has values but no name. If it is the basket's id, add `basket={column}`. "
                "If the header is on a later line, add `skip=`."
            )
        # In a frame or a JSON file, a few words are all that makes numbers text. Text of digits alone was meant so.
        numeric = table.all_text or is_number(kind) or (table.loose and figures < size)
        many = numeric and figures > MANY_VALUES and figures * 2 > size and column not in table.nominal
        if column not in asked and not many:
            continue
        own = ws.query("sources/select", source=values, columns={"": "*"}, where=f"place = {place}")
        text = TextColumn(ws, table, own, "cell", f"The column {title}")
        # An engine may cast before it filters, and so meet the cells of other columns.
        number = "TRY_CAST(cell AS DOUBLE)" if is_number(kind) else number_in(text, required=column in asked)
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

    items = ws.make(
        "sources/layouts/attributes:names",
        values=values,
        titles=ws.load("titles", {"place": "BIGINT", "title": "VARCHAR"}, list(enumerate(titles, 1))),
        ranges=ws.load("ranges", {"place": "BIGINT", "low": "DOUBLE", "high": "DOUBLE", "label": "VARCHAR"}, ranges),
        readings=readings,
        spellings=_spellings(ws, values, kinds, binned={place for place, *_ in ranges}),
    )
    return basket.finish_cells(cells, items, "named.cell = filled.cell", titles)


def _spellings(ws: Session, values: WorkTable, kinds: Sequence[str], binned: set[int]) -> WorkTable | None:
    """DuckDB's text for each number that is an item by itself. These are few, since many values are cut into bins."""
    places = [at for at, kind in enumerate(kinds, 1) if spelling.VARYING.fullmatch(kind) and at not in binned]
    if ws.engine.reads_files or not places:
        return None
    where = f"place IN ({', '.join(map(str, places))})"
    cells = ws.fetch("sources/select", source=values, columns={"": "place, cell"}, where=where)
    rows = [(place, cell, spelling.respelled(cell, kinds[place - 1])) for place, cell in cells]
    return ws.load("spellings", {"place": "BIGINT", "written": "VARCHAR", "spelled": "VARCHAR"}, rows)


def number_in(column: TextColumn, required: bool) -> str | None:
    """An expression for the cell as a number, or None if the column is not one of numbers."""
    try:
        return text_numbers(column)
    except NotNumbers as error:
        if required:
            raise SourceError(f"`bin=` cuts only numbers. {error.words}") from None
    # A few words among the numbers, such as "unknown", stay items of their own. Digits such as 007 mean codes.
    ws, number = column.ws, f"coalesce({', '.join(number_readings(column))})"
    words = [word for (word,) in ws.fetch("sources/layouts/attributes:words", values=column.rows, number=number)]
    if not words or len(words) > _FEW_WORDS or any(map(str.isdecimal, words)):
        return None
    return text_numbers(replace(column, cell=blanked(ws, "cell", words)))


def _quantiles(ws: Session, own: Query, number: str, count: int) -> list[float]:
    lows = [low for (low,) in ws.fetch("sources/layouts/quantiles", values=own, number=number, count=count)]
    # Past 15 digits a fraction shows only how it was computed.
    return sorted({low if low.is_integer() else float(f"{low:.15g}") for low in lows[1:]})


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
