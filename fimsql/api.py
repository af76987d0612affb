"""`fimsql.mine`."""

from __future__ import annotations

from collections.abc import Sequence

from fimsql import dataset
from fimsql.counting.levels import Search
from fimsql.layouts import Layout
from fimsql.methods import sample
from fimsql.mining import Miner
from fimsql.options import COUNTINGS, MAX_ITEMSETS, Method, Sample, Selection, check_mining, choice, method_of
from fimsql.results import Result
from fimsql.source_spec import SourceSpec
from fimsql.thresholds import Fraction, Support, whole


def mine(
    source: object,
    *,
    connection: object = None,
    pull: bool = False,
    basket: str | Sequence[str] | None = None,
    item: str | None = None,
    layout: Layout | str | None = None,
    where: str | None = None,
    max_basket_size: int | None = None,
    by: str | Sequence[str] | None = None,
    taxonomy: object = None,
    exclude: object = None,
    ignore_case: bool = False,
    min_support: Fraction | None = None,
    min_count: int | None = None,
    max_length: int | None = None,
    closed: bool = False,
    maximal: bool = False,
    containing: object = None,
    antecedent: object = None,
    consequent: object = None,
    top: int | None = None,
    label: str | None = None,
    labels: object = None,
    value: str | None = None,
    customer: str | None = None,
    method: Method | str = "apriori",
    counting: str = "auto",
    memory_limit: str | None = None,
    threads: int | None = None,
    max_itemsets: int = MAX_ITEMSETS,
) -> Result:
    """Find the frequent itemsets of a table, SELECT, file, data frame or list of baskets.

    >>> with mine([["milk", "bread"], ["milk"]], min_count=2) as found:
    ...     found.itemsets().fetchall()
    [(['milk'], 1, 2, 1.0)]

    The work is done inside `connection`, or else in a private DuckDB. With no threshold given, an itemset needs 1% of
    the baskets, and at least 2 (10 with `by`). `closed`, `maximal`, `containing`, `antecedent`, `consequent` and `top`
    can also be asked of the result; given here, they spare the work of finding what would not be shown.
    """
    spec = SourceSpec.of(locals())
    support = Support.of(min_support, min_count, bool(spec.by))
    thresholded = min_support is not None or min_count is not None
    method = method_of(method)
    search = Search(
        whole(max_itemsets, "max_itemsets"),
        None if max_length is None else whole(max_length, "max_length"),
        choice(counting, "counting", COUNTINGS),
    )
    selection = Selection.of(
        closed=closed, maximal=maximal, containing=containing, antecedent=antecedent, consequent=consequent, top=top
    )
    check_mining(method, by=bool(spec.by), carried=spec.carry)

    with dataset.opening(spec) as ws:
        data = dataset.read(ws, spec, support)
        estimate = None
        if isinstance(method, Sample):
            drawn, estimate = sample.estimate(data.transactions, method, support, search.max_length)
            data = data.with_transactions(drawn)
        return Result(data, Miner(data.vocabulary, method, search), selection, support, thresholded, estimate)
