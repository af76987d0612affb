"""`fimsql.cover` and `fimsql.items`."""

from __future__ import annotations

from typing import Unpack

from fimsql.analysis.lookup import baskets_holding, items_named
from fimsql.api.asking import Asking
from fimsql.api.keywords import takes_keywords
from fimsql.api.source import SourceOptions
from fimsql.output.table import Table
from fimsql.spec.arguments import texts
from fimsql.spec.errors import OptionError
from fimsql.spec.selection import Selection
from fimsql.spec.thresholds import Support


@takes_keywords
def cover(source: object, *, containing: object, top: int | None = None, **options: Unpack[SourceOptions]) -> Table:
    """The baskets behind a finding, a rule or an itemset, each with all of its items.

    Args:
        containing: The items that they must all hold. The source's `value` is summed over these items' rows.
        top: Only the first baskets, of each segment.
    """
    asking = Asking.of(source, options, unused=("time", "within"))
    selection = Selection.of({"containing": containing, "top": top})
    if not selection.containing:
        raise OptionError("Name the items that the baskets must hold, with `containing=ITEM`.")
    with asking.baskets(Support()) as data:
        return baskets_holding(data, selection)


@takes_keywords
def items(
    source: object, *, search: str | None = None, top: int | None = None, **options: Unpack[SourceOptions]
) -> Table:
    """The items, commonest first, with the baskets that hold each.

    Args:
        search: Only items whose name or code has each of these words in it, in any order and letter case.
        top: Only the first items.
    """
    asking = Asking.of(source, options, unused=("by", "customer", "time", "value", "within"))
    selection = Selection.of({"top": top})
    with asking.baskets(Support()) as data:
        return items_named(data, " ".join(texts(search)).split(), selection)
