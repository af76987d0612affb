"""`fimsql.compare`."""

from __future__ import annotations

from typing import Unpack

from fimsql.analysis.compare import COLUMNS, LEAST, changes
from fimsql.api.asking import Asking
from fimsql.api.keywords import takes_keywords
from fimsql.api.options import Containing, FirstRows, Limit, Thresholds
from fimsql.api.source import SourceOptions
from fimsql.output.table import Table
from fimsql.spec.budget import TESTING
from fimsql.spec.errors import OptionError
from fimsql.spec.methods import Search
from fimsql.spec.selection import Selection
from fimsql.spec.thresholds import Support


class _Options(SourceOptions, Thresholds, Containing, FirstRows, Limit): ...


@takes_keywords
def compare(source: object, *, between: str, **options: Unpack[_Options]) -> Table:
    """The pairs whose link differs significantly between two sides of the data, the largest change first.

    After them come the items that one side all but lacks, as "new" or "gone".

    Args:
        between: A column or expression with two values. Side a has the lower, or false.
        min_support: The share of all baskets that a pair must be in. With neither this nor `min_count`, the 50,000
            commonest pairs are tried.

    The other arguments are those of `mine` and `Result.rules`.
    """
    if not between:
        raise OptionError("Name what tells the two sides apart, with `between=COL`.")
    asking = Asking.of(source, options, unused=("by", "value"), between=between)
    selection, support = Selection.of(options).sorting(COLUMNS), Support.given(options)
    search = Search.of({**options, "max_length": 2}, budget=None if support else TESTING)
    with asking.baskets(support or LEAST) as data:
        return changes(data, selection, search)
