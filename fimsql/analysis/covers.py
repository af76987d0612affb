"""The cover of an itemset is the baskets that hold it. They have money and customers behind them."""

from __future__ import annotations

from collections.abc import Sequence

from fimsql.baskets.codes import Coded
from fimsql.db.query import Relation, WorkTable


def covers(coded: Coded, itemsets: Relation) -> WorkTable:
    """id, basket: the baskets that hold each itemset."""
    ws = coded.ws
    lengths = sorted(int(length) for (length,) in ws.fetch("analysis/covers:lengths", itemsets=itemsets)) or [1]
    return ws.make("analysis/covers:covers", itemsets=itemsets, lines=coded.lines(), lengths=lengths)


def values_and_customers(
    coded: Coded, itemsets: Relation, roles: Sequence[str] = ("value", "customer")
) -> tuple[WorkTable | None, WorkTable | None]:
    """id, code, value for each item of each itemset; and id, customers. Each is None if its column was not named."""
    ws, source = coded.ws, coded.transactions
    if not (wanted := set(roles) & set(source.carried)):
        return None, None
    coded = Coded(source, ws.make("analysis/covers:codes", codes=coded.codes, itemsets=itemsets))
    held = covers(coded, itemsets)
    values = customers = None
    if "value" in wanted:
        values = ws.make("analysis/covers:values", holders=held, itemsets=itemsets, rows=coded.rows)
    if "customer" in wanted:
        customers = ws.make("analysis/covers:customers", holders=held, rows=source.rows)
    return values, customers
