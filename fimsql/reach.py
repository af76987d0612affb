"""The baskets, the money and the people behind itemsets."""

from __future__ import annotations

from fimsql.db.query import Rows, WorkTable
from fimsql.encode import Coded


def holders(coded: Coded, itemsets: Rows) -> WorkTable:
    """id, basket: the baskets that hold each itemset."""
    ws = coded.ws
    lengths = sorted(int(length) for (length,) in ws.fetch("reach/lengths", itemsets=itemsets)) or [1]
    lines = coded.lines()
    held = ws.make("reach/holders", itemsets=itemsets, lines=lines, lengths=lengths)
    return held


def reach(coded: Coded, itemsets: Rows) -> tuple[WorkTable | None, WorkTable | None]:
    """id, code, value for each item of each itemset; and id, customers. Each is None if its column was not named."""
    ws, source = coded.ws, coded.transactions
    if not {"value", "customer"} & set(source.carried):
        return None, None
    held = holders(coded, itemsets)
    values = customers = None
    if "value" in source.carried:
        values = ws.make("reach/values", holders=held, itemsets=itemsets, rows=coded.rows)
    if "customer" in source.carried:
        customers = ws.make("reach/customers", holders=held, rows=source.rows)
    return values, customers
