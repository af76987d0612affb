"""The money and the customers behind itemsets."""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil, inf

from fimsql.baskets.codes import Coded
from fimsql.db.query import Relation, WorkTable
from fimsql.mining import tuning
from fimsql.mining.basket_lists import radix, tail
from fimsql.mining.search import Frequent
from fimsql.spec.errors import SourceError


def values_and_customers(
    coded: Coded, itemsets: Relation, roles: Sequence[str] = ("value", "customer")
) -> tuple[Relation | None, Relation | None]:
    """id, code, value for each item of each itemset; and id, customers. Each is None if its column was not named."""
    ws = coded.ws
    if not (wanted := set(roles) & set(coded.transactions.carried)):
        return None, None
    itemsets, amounts = ws.store(itemsets), _amounts(coded) if "value" in wanted else None
    owners = _owners(coded) if "customer" in wanted else None
    lines = ws.make("analysis/behind:lines", rows=coded.rows_of(itemsets), amounts=amounts)
    heads = ws.make("analysis/behind:heads", lines=lines, tail=tail(coded))
    members = ws.make("analysis/behind:members", itemsets=itemsets, radix=radix(coded), amounts=amounts)
    size = int(ws.row("analysis/behind:size", members=members)[0])
    slices = min(tuning.MOST_SLICES, ceil(size / tuning.COVER_ROWS)) if ws.memory and size else 1
    values, customers = [], []
    for at in range(slices):
        part = {
            "members": ws.make("analysis/behind:slice", members=members, slices=slices, slice=at),
            "amounts": amounts,
        }
        slots = ws.make("analysis/behind:slots", lines=lines, heads=heads, **part)
        words = ws.make("analysis/behind:words", lines=lines, slots=slots, radix=radix(coded), **part)
        covers = ws.make("analysis/behind:covers", words=words, **part)
        if amounts:
            values.append(ws.make("analysis/behind:values", covers=covers, words=words, **part))
        if owners:
            buyers = ws.make("analysis/behind:buyers", slots=slots, covers=covers, owners=owners)
            customers.append(ws.make("analysis/behind:customers", covers=covers, buyers=buyers))
    return ws.union(values) if values else None, ws.union(customers) if customers else None


def consequent_values(frequent: Frequent, rules: WorkTable, values: Relation) -> WorkTable:
    """id, consequent_id, value."""
    itemsets = frequent.exact.complete
    return frequent.ws.make("analysis/behind:consequent_values", rules=rules, itemsets=itemsets, values=values)


def _amounts(coded: Coded) -> str:
    """How values are added, to eight decimals: as "whole" numbers, which is quicker, or if too large as "decimal"."""
    total = float(coded.ws.row("analysis/behind:total", rows=coded.rows)[0])
    if total == inf:
        raise SourceError("`value=` is infinite in some row. Leave that out with `where=`.")
    if total >= 1e20:
        raise SourceError(f"`value=` adds up to {total:.3g}, which is too much to add exactly. Divide it.")
    return "whole" if total * 1e8 <= 2**62 else "decimal"


def _owners(coded: Coded) -> WorkTable:
    ws = coded.ws
    pairs = ws.make("baskets/customers:pairs", rows=coded.transactions.own_rows, timed=False)
    return ws.make("analysis/behind:owners", pairs=pairs, numbers=ws.make("baskets/customers:numbers", pairs=pairs))
