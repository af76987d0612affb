"""`fimsql.substitutes`."""

from __future__ import annotations

from typing import Unpack

from fimsql.analysis.substitutes import COLUMNS, LEAST, substitutes_of
from fimsql.api.asking import Asking
from fimsql.api.keywords import takes_keywords
from fimsql.api.options import Containing, FirstRows, Thresholds
from fimsql.api.source import SourceOptions
from fimsql.output.table import Table
from fimsql.spec.budget import EXPECTING
from fimsql.spec.errors import OptionError
from fimsql.spec.selection import Selection
from fimsql.spec.thresholds import Support


class _Options(SourceOptions, Thresholds, Containing, FirstRows): ...


@takes_keywords
def substitutes(source: object, **options: Unpack[_Options]) -> Table:
    """The pairs that the same customers buy, but seldom in one basket, the largest shortfall first.

    The source needs a `customer`, whose baskets are compared with each other.

    Args:
        min_support: The share of baskets that each item must be in. With neither this nor `min_count`, the 500
            commonest items are tried.

    The other arguments are those of `mine` and `Result.rules`.
    """
    asking = Asking.of(source, options, unused=("by", "value"))
    if not asking.spec.customer:
        raise OptionError("Substitutes are what the same people buy, so name them with `customer=COL`.")
    selection, support = Selection.of(options).sorting(COLUMNS), Support.given(options)
    with asking.baskets(support or LEAST) as data:
        return substitutes_of(data, selection, None if support else EXPECTING)
