"""The cover of an itemset is the baskets that hold it. They have money and customers behind them."""

from __future__ import annotations

from collections.abc import Sequence

from fimsql.baskets.codes import Coded
from fimsql.db.query import Relation, WorkTable
from fimsql.db.workspace import Workspace


def covers(coded: Coded, itemsets: Relation) -> Relation:
    """id, basket: the baskets that hold each itemset."""
    return holders(coded.ws, itemsets, coded.lines())


def holders(ws: Workspace, itemsets: Relation, lines: WorkTable) -> Relation:
    """The same from basket, code, whose repeats are passed on. Single items' are not worth storing."""
    lengths = sorted(int(length) for (length,) in ws.fetch("analysis/covers:lengths", itemsets=itemsets)) or [1]
    held = ws.query("analysis/covers:covers", itemsets=itemsets, lines=lines, lengths=lengths)
    return held if lengths == [1] else ws.store(held)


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
