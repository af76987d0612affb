"""The money and the customers behind itemsets."""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil

from fimsql.baskets.codes import Coded
from fimsql.db.query import Relation, WorkTable
from fimsql.mining import tuning
from fimsql.mining.basket_lists import radix, tail
from fimsql.spec.errors import SourceError


def values_and_customers(
    coded: Coded, itemsets: Relation, roles: Sequence[str] = ("value", "customer")
) -> tuple[Relation | None, Relation | None]:
    """id, code, value for each item of each itemset; and id, customers. Each is None if its column was not named."""
    ws = coded.ws
    if not (wanted := set(roles) & set(coded.transactions.carried)):
        return None, None
    itemsets, scale = ws.store(itemsets), _scale(coded) if "value" in wanted else None
    owners = _owners(coded) if "customer" in wanted else None
    lines = ws.make("analysis/behind:lines", rows=coded.rows_of(itemsets), scale=scale)
    heads = ws.make("analysis/behind:heads", lines=lines, tail=tail(coded))
    members = ws.make("analysis/behind:members", itemsets=itemsets, radix=radix(coded), scale=scale)
    size = int(ws.row("analysis/behind:size", members=members)[0])
    slices = min(tuning.MOST_SLICES, ceil(size / tuning.COVER_ROWS)) if ws.memory and size else 1
    values, customers = [], []
    for at in range(slices):
        part = {"members": ws.make("analysis/behind:slice", members=members, slices=slices, slice=at), "scale": scale}
        slots = ws.make("analysis/behind:slots", lines=lines, heads=heads, **part)
        words = ws.make("analysis/behind:words", lines=lines, slots=slots, radix=radix(coded), **part)
        covers = ws.make("analysis/behind:covers", words=words, **part)
        if scale:
            values.append(ws.make("analysis/behind:values", covers=covers, words=words, **part))
        if owners:
            buyers = ws.make("analysis/behind:buyers", slots=slots, covers=covers, owners=owners)
            customers.append(ws.make("analysis/behind:customers", covers=covers, buyers=buyers))
    return ws.union(values) if values else None, ws.union(customers) if customers else None


def _scale(coded: Coded) -> int:
    """The finest, up to eight decimals, at which every sum of values is a BIGINT."""
    total = float(coded.ws.row("analysis/behind:total", rows=coded.rows)[0])
    if total > 2**62:
        raise SourceError(f"`value=` adds up to {total:.3g}, which is too much to add exactly. Divide it.")
    return max(int(10**decimals) for decimals in range(9) if 10**decimals * total <= 2**62)


def _owners(coded: Coded) -> WorkTable:
    ws = coded.ws
    pairs = ws.make("baskets/customers:pairs", rows=coded.transactions.own_rows, timed=False)
    return ws.make("analysis/behind:owners", pairs=pairs, numbers=ws.make("baskets/customers:numbers", pairs=pairs))
