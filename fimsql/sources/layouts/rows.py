"""The rows layout: a row per basket and item."""

from __future__ import annotations

from fimsql.db.session import Session
from fimsql.sources.basket_rows import BasketRows
from fimsql.sources.layouts.basket_columns import BasketColumns
from fimsql.sources.sql.fields import Field, field
from fimsql.sources.table import SourceTable
from fimsql.spec.errors import OptionError
from fimsql.spec.source import SourceSpec


def read_rows(ws: Session, table: SourceTable, spec: SourceSpec, item: Field) -> BasketRows:
    if item.title in (field(table, name, spec.key_option).title for name in spec.basket):
        raise OptionError(
            f"`{spec.key_option}=` and `item=` both name {item.title}, so no basket could hold two items."
        )
    basket = BasketColumns(ws, table, spec, item)
    sql, kind = basket.stored(item)
    select = basket.select(item=sql)
    rows = select if basket.stable else basket.stage("db/relations:all", rows=select)
    return basket.finish(basket.without_blanks(basket.keyed(rows), kind), kind)
