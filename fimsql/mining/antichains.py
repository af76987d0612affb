"""Closed and maximal itemsets under a taxonomy, from the items that a few baskets share.

No itemset may hold an item together with one of its categories. So the shared items give several itemsets: each is a
choice of categories, with all of the items that are under none of those.
"""

from __future__ import annotations

from fimsql.baskets.codes import Coded
from fimsql.db.query import WorkTable
from fimsql.mining.item_covers import ItemCovers
from fimsql.mining.itemsets import choices, too_many
from fimsql.spec.methods import Search


def antichains(coded: Coded, covers: ItemCovers, members: WorkTable, search: Search, longest: int | None) -> WorkTable:
    """The nodes of at most `longest` items. `members` has the id of each cover with the code of each of its items."""
    ws, limit, related = coded.ws, search.limit, coded.ancestors()
    above = ws.make("mining/antichains:above", ancestors=coded.transactions.ancestors, codes=coded.codes)
    categories = ws.make("mining/antichains:categories", members=members, above=above)
    # Any of the lowest categories can be chosen together, which proves a blow-up before it is built.
    lowest = ws.fetch("mining/antichains:lowest", categories=categories, above=above)
    if sum(int(n) * sum(choices(int(size), longest or limit, limit)) for size, n in lowest) > limit:
        raise too_many(limit, condensed=True)
    chosen = [ws.make("mining/antichains:none_chosen", members=members)]
    while chosen[-1].rows and len(chosen) <= (longest or limit):
        context = {"chosen": chosen[-1], "categories": categories, "ancestors": related, "most": limit}
        chosen.append(ws.make("mining/antichains:one_more_chosen", **context))
        if sum(table.rows for table in chosen) > limit:
            raise too_many(limit, condensed=True)
    picks = ws.make("mining/antichains:picks", chosen=chosen)
    held = ws.make("mining/antichains:held", picks=picks, members=members, categories=categories, above=above)
    context = {"held": held, "items": covers.items, "width": covers.width}
    itemsets = ws.make("mining/antichains:itemsets", longest=longest, **context)
    return ws.make("mining/antichains:nodes", itemsets=itemsets, above=above, only=search.only, **context)
