"""From a source and a layout to a row per basket and item."""

from __future__ import annotations

import re
from dataclasses import replace

from fimsql.db.workspace import Workspace
from fimsql.errors import OptionError, SourceError, nearest
from fimsql.layouts import LAYOUTS, Attributes, Baskets, Layout, Lists, OneHot, Rows
from fimsql.sources.attributes import read_attributes
from fimsql.sources.columns import columns_found, is_list
from fimsql.sources.lists import read_lists
from fimsql.sources.objects import index_names
from fimsql.sources.onehot import read_onehot
from fimsql.sources.opening import open_source
from fimsql.sources.reading import BasketRows, Reading
from fimsql.sources.selection import Selection
from fimsql.sources.table import Table
from fimsql.sources.user_sql import by_column

_LAYOUT_HELP = """Say how the baskets are laid out:
  `basket=COL` and `item=COL`, for a row per basket and item
  `layout=baskets`, for a basket on each line and no header
  `layout=lists` and `item=COL`, for a column of lists
  `layout=onehot`, for a column per item
  `layout=attributes`, for a column per attribute"""


def load(ws: Workspace, source: object, reading: Reading) -> BasketRows:
    layout = _layout(reading)
    with ws.scratch() as keep:
        rows = _read(ws, source, reading, layout)
        if reading.ignore_case and rows.item_type == "VARCHAR":
            rows = _fold_case(ws, rows)
        keep += re.findall(r"fimsql_\w+", ws.engine.dialect.translate(f"SELECT * FROM {rows.table} AS kept"))
    return rows


def _layout(reading: Reading) -> Layout | None:
    layout = reading.layout
    if isinstance(layout, str) and layout.lower() in LAYOUTS:
        layout = LAYOUTS[layout.lower()]()
    if not isinstance(layout, Layout | None):
        raise OptionError(f"`layout={layout}` is not one of {', '.join(LAYOUTS)}.{nearest(str(layout), LAYOUTS)}")
    name = type(layout).__name__.lower()
    if isinstance(layout, Baskets) and (reading.basket or reading.item):
        raise OptionError("`layout=baskets` has no header, so it takes no `basket=` or `item=`.")
    if isinstance(layout, OneHot | Attributes) and reading.item:
        raise OptionError(f"`layout={name}` takes no `item=`: its items come from the columns.")
    if isinstance(layout, Lists | OneHot | Attributes):
        for role in reading.carry.keys() & {"label", "value"}:
            raise OptionError(f"`{role}=` needs a row per basket and item, which `layout={name}` does not have.")
    return layout


def _read(ws: Workspace, source: object, reading: Reading, layout: Layout | None) -> BasketRows:
    wanted = [*reading.basket, *([reading.item] if reading.item else [])]
    if isinstance(layout, OneHot | Attributes):
        picked = [layout.columns] if isinstance(layout.columns, str) else list(map(str, layout.columns))
        wanted += [*picked, *(layout.bins if isinstance(layout, Attributes) else ())]
    lines = True if isinstance(layout, Baskets) else False if layout or wanted else None
    table, listed = open_source(ws, source, lines, wanted)
    if listed:
        return _read_rows(ws, table, replace(reading, basket=("basket",)), "item")

    found = columns_found(table.titles.values())
    if isinstance(layout, OneHot | Attributes):
        columns = [table.find(name, "column") for name in picked] or _other_columns(table, reading, source)
        if not columns:
            raise SourceError(f"No column is left to take items from.\n{found}")
        if isinstance(layout, OneHot):
            return read_onehot(ws, table, reading, list(dict.fromkeys(columns)), bool(picked))
        return read_attributes(ws, table, reading, list(dict.fromkeys(columns)), layout.bins)
    if isinstance(layout, Lists | Baskets):
        only, *others = table.titles
        if reading.item or (not others and (isinstance(layout, Lists) or is_list(table.relation.columns[only]))):
            column = table.find(reading.item, "item") if reading.item else only
            return read_lists(ws, table, reading, layout if isinstance(layout, Lists) else Lists(), column)
        remedy = "`layout=baskets` is for text files, sheets and Python lists. " * isinstance(layout, Baskets)
        raise OptionError(f"{remedy}With `layout=lists`, name the column of lists with `item=`.\n{found}")
    if reading.basket and reading.item:
        return _read_rows(ws, table, reading, table.find(reading.item, "item"))
    if reading.basket and not reading.item:
        raise OptionError(f"Add `item=COL`, or else `layout=onehot` or `layout=attributes`.\n{found}")
    if reading.item:
        raise OptionError(f"Add `basket=COL`, or else `layout=lists` if each row is a basket.\n{found}")
    if isinstance(layout, Rows):
        raise OptionError(f"`layout=rows` needs `basket=COL` and `item=COL`.\n{found}")
    raise OptionError(f"{found}\n{_LAYOUT_HELP}")


def _read_rows(ws: Workspace, table: Table, reading: Reading, column: str) -> BasketRows:
    if column in (table.find(name, "basket") for name in reading.basket):
        raise OptionError(f"`basket=` and `item=` both name {table.titles[column]}, so no basket could hold two items.")
    selection = Selection(ws, table, reading, exact=[column])
    item, kind = selection.stored(column, "item")
    rows = selection.select(item=item) if selection.stable else selection.stage(item=item)
    return selection.finish(selection.without_blanks(selection.keyed(rows), kind), kind)


def _other_columns(table: Table, reading: Reading, source: object) -> list[str]:
    taken = {
        *(table.find(name, "basket") for name in reading.basket),
        *(table.find(name, role) for role, name in reading.carry.items()),
        *(by_column(table, entry) for entry in reading.by),
        *index_names(source),
    }
    return [column for column in table.titles if column not in taken]


def _fold_case(ws: Workspace, rows: BasketRows) -> BasketRows:
    respelled = ws.make("sources/spellings", rows=rows.table)
    if not respelled.rows:
        return rows
    names = [
        *(f"key{at + 1}" for at in range(len(rows.keys))),
        *(f"segment{at + 1}" for at in range(len(rows.segments))),
        *rows.carried,
    ]
    return replace(rows, table=ws.make("sources/respelled", rows=rows.table, spellings=respelled, names=names))
