"""The lists layout: a row per basket, with its items in an array or in delimited text."""

from __future__ import annotations

from fimsql.db.engines.duckdb import DuckDB
from fimsql.db.workspace import Workspace
from fimsql.errors import OptionError, SourceError
from fimsql.layouts import Lists
from fimsql.sources import parsing, records
from fimsql.sources.columns import is_list, is_nested, is_text
from fimsql.sources.reading import BasketRows, Reading
from fimsql.sources.selection import Selection
from fimsql.sources.table import Table


def read_lists(ws: Workspace, table: Table, reading: Reading, layout: Lists, column: str) -> BasketRows:
    selection = Selection(ws, table, reading, exact=[column])
    title = table.titles[column]
    sql, kind = selection.column(column)
    if is_list(kind):
        item_type = kind[: kind.rindex("[")]
        if is_nested(item_type):
            raise SourceError(
                f"The lists in {title} hold {item_type}, not single values. Give a SELECT that picks one."
            )
        if layout.separator is not None:
            raise OptionError(f"`separator=` is for delimited text, and {title} already holds lists.")
        lists = selection.keyed(selection.stage(items=sql))
        item, item_type = selection.comparable("item", item_type)
        items = ws.make("sources/list_items", lists=lists, names=selection.names, items="items", item=item)
        return selection.finish(selection.without_blanks(items, item_type), item_type)
    if not is_text(kind) and not table.file:
        raise SourceError(f"`item={title}` holds {kind}, not lists or delimited text. Leave out `layout=lists`.")

    lists = selection.keyed(selection.stage(items=f"CAST({sql} AS VARCHAR)"))
    item, _ = selection.comparable("item", "VARCHAR")
    pieces = _pieces(ws, lists, records.spelled(layout.separator), title)
    items = ws.make("sources/list_items", lists=lists, names=selection.names, items=pieces, item=item)
    trimmed = ws.render("sources/with_item", rows=items, names=selection.names, item=None, file=bool(table.file))
    items, item_type = ws.make("sources/copy", rows=f"({trimmed})"), "VARCHAR"
    if table.file:
        item, item_type = parsing.lossless(ws, items, "item")
        if item_type != "VARCHAR":
            items = ws.make("sources/with_item", rows=items, names=selection.names, item=item)
    return selection.finish(items, item_type)


def _pieces(ws: Workspace, lists: object, separator: str | None, title: str) -> str:
    """An expression that splits the column `items`."""
    if separator == "":
        raise OptionError("`separator=` cannot be empty.")
    if separator is None:
        filled, bracketed, spaced, *held = ws.row("sources/separators", lists=lists, marks=records.DELIMITERS)
        if bracketed and 2 * bracketed >= filled:
            as_text = "To take the brackets as part of the names, add `separator=`."
            if not isinstance(ws.engine, DuckDB):
                raise SourceError(f"The column {title} holds lists as text. Cast it to an array in a SELECT. {as_text}")
            pieces = ws.render("sources/bracketed")
            for (text,) in ws.fetch("sources/unsplit", lists=lists, pieces=pieces):
                raise SourceError(f"The column {title} holds {text[:80]!r}, which is not a well-formed list. {as_text}")
            return pieces
        counts = dict(zip(records.DELIMITERS, held, strict=True))
        separator = records.list_delimiter(counts, f"the column {title}", "separator")
        if separator is None and spaced:
            raise SourceError(
                f"No comma, semicolon, bar or tab separates the items in the column {title}. "
                "Add `separator=space`, or name what does."
            )
    return ws.render("sources/split", separator=separator or ",")
