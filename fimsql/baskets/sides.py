"""Splits the baskets into the two sides that `compare` sets against each other, such as two stores or two years."""

from __future__ import annotations

from dataclasses import dataclass, replace

from fimsql.baskets.transactions import Groups, Transactions
from fimsql.db.query import Relation, WorkTable
from fimsql.db.workspace import Workspace
from fimsql.spec.errors import SourceError
from fimsql.spec.wording import counted

_NAMED = 5


@dataclass(frozen=True)
class Sides:
    #: Only the baskets that have a side.
    transactions: Transactions
    #: basket, side: 0 for the lower value, and 1 for the higher.
    baskets: WorkTable
    #: The two values as text, each with its number of baskets.
    values: tuple[tuple[str, int], ...]
    without_side: int


def take_sides(transactions: Transactions, between: str) -> Sides:
    """Split the baskets by the carried column `side`. `between` is the user's name for it, for use in messages."""
    ws, rows = transactions.ws, transactions.own_rows
    pairs = ws.make("baskets/sides:pairs", rows=rows)
    values = two_sides(ws, pairs, between)
    sided, several = sum(int(n) for _, n in values), pairs.rows > transactions.groups.baskets
    without_side, numbers = pairs.rows - sided, None
    if several or without_side:
        # As with `by`, an id that is on both sides stands for two baskets, since two tills may each count from 1.
        numbers = ws.make("baskets/sides:numbers", pairs=pairs)
        own_rows, rows = (
            ws.query("baskets/sides:rows", rows=each, numbers=numbers, carried=transactions.carried)
            for each in (rows, transactions.rows)
        )
        groups = Groups.whole(ws, own_rows, transactions.support)
        transactions = replace(transactions, rows=rows, own_rows=own_rows, groups=groups, keys=None)
        if several:
            ws.note(f"Some basket ids have several values of `between=`. They make {counted(sided, 'basket')} in all.")
    baskets = ws.make("baskets/sides:sides", pairs=pairs, numbers=numbers)
    return Sides(transactions, baskets, values, without_side)


def two_sides(ws: Workspace, pairs: Relation, between: str) -> tuple[tuple[str, int], ...]:
    """The two values of the column `side` as text, each with its number of rows."""
    values = ws.fetch("baskets/sides:values", pairs=pairs, most=_NAMED + 1)
    if len(values) != 2:
        found = ", ".join(repr(value) for value, _ in values[:_NAMED]) + ", ..." * (len(values) > _NAMED)
        remedy = "Give a condition, such as \"store = 'North'\", or keep two of them with `where=`."
        raise SourceError(
            f"`between={between}` must have two values, but has "
            + (f"{found}. {remedy}" if len(values) > 2 else f"only {found}." if values else "none.")
        )
    return tuple((value, int(n)) for value, n in values)
