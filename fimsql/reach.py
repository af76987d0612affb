"""The money and the people behind itemsets."""

from __future__ import annotations

from fimsql.db.workspace import WorkTable
from fimsql.encode import Coded


def reach(coded: Coded, itemsets: WorkTable | str) -> tuple[WorkTable | None, WorkTable | None]:
    """id, code, value for each item of each itemset; and id, customers. Each is None if its column was not named."""
    ws, source = coded.ws, coded.transactions
    if not {"value", "customer"} & set(source.carried):
        return None, None
    lengths = sorted(int(length) for (length,) in ws.fetch("reach/lengths", itemsets=itemsets)) or [1]
    lines = coded.lines()
    holders = ws.make("reach/holders", itemsets=itemsets, lines=lines, lengths=lengths)
    values = customers = None
    if "value" in source.carried:
        values = ws.make("reach/values", holders=holders, itemsets=itemsets, rows=coded.rows)
    if "customer" in source.carried:
        customers = ws.make("reach/customers", holders=holders, rows=source.rows)
    ws.drop(lines, holders)
    return values, customers
