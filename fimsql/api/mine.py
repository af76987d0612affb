"""`fimsql.mine`."""

from __future__ import annotations

from collections.abc import Sequence

from fimsql.api.result import Result
from fimsql.baskets.dataset import opening, read
from fimsql.mining.methods import sample
from fimsql.mining.search import Miner
from fimsql.spec.arguments import Fraction
from fimsql.spec.layouts import Layout
from fimsql.spec.methods import MAX_ITEMSETS, Apriori, Method, Sample, Search, check_mining, method_of
from fimsql.spec.selection import Selection
from fimsql.spec.source import SourceSpec
from fimsql.spec.thresholds import Support


def mine(
    source: object,
    *,
    connection: object = None,
    pull: bool = False,
    basket: str | Sequence[str] | None = None,
    item: str | None = None,
    layout: Layout | str | None = None,
    session_gap: object = None,
    time: str | None = None,
    time_format: str | None = None,
    where: str | None = None,
    max_basket_size: int | None = None,
    by: str | Sequence[str] | None = None,
    within: str | Sequence[str] | None = None,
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
    across: str | None = None,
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

    `closed`, `maximal`, `containing`, `antecedent`, `consequent` and `top` can also be asked of the result. Given
    here, they spare the work of finding what would not be shown.

    Args:
        source: A table's name, a SELECT, a path or glob, a `File`, a data frame, a DuckDB relation, or a list of
            baskets.
        connection: Where the work is done: a DuckDB or warehouse connection, a database file or a URL. By default, a
            private DuckDB.
        pull: Copy the columns needed out of `connection`, and mine them in a private DuckDB.
        basket: The column or expression of the basket's id, or several.
        item: The column or expression of the item.
        layout: How the baskets are laid out, if not as a row per basket and item: "baskets", "lists", "onehot",
            "attributes", or an object with that layout's settings.
        session_gap: With `customer` and `time` in place of `basket`, a longer pause starts a new basket: "30m", a
            timedelta, or a number for a numeric time.
        time: The column or expression of a date, a timestamp or a number.
        time_format: How `time` is written: a `strptime` format, or "epoch_s", "epoch_ms", "epoch_us" or "epoch_ns".
        where: An SQL condition that rows must meet.
        max_basket_size: Leave out the baskets with more items.
        by: A column or expression, or several, whose every value is mined on its own.
        within: A column or expression, or several, such as the month. Rules are then adjusted among the baskets that
            are alike in it, as well as in size.
        taxonomy: A source of items and their categories, or a `Taxonomy`.
        exclude: Items to leave out. Their baskets still count.
        ignore_case: Merge items that differ only by letter case.
        min_support: The share of baskets that makes an itemset frequent: 0.01, "1%" or "1/100". With neither this nor
            `min_count`: 1%, and at least 2 baskets (10 with `by`).
        min_count: The same as a number of baskets. If both are given, both must hold.
        max_length: The most items in an itemset, or in both sides of a rule.
        closed: Only itemsets with no superset of the same count.
        maximal: Only itemsets with no frequent superset.
        containing: Only itemsets and rules with all of these items.
        antecedent: Only rules with all of these items on the left.
        consequent: Only rules whose right side is drawn from these items.
        across: Only findings whose items differ in this column, of `labels` or of the data, such as the department.
        top: Only the first rows, of each segment. For itemsets with no threshold given, the threshold is found.
        label: The column of the items' names.
        labels: A source of items and their names.
        value: A column or expression to sum behind each row, such as the money.
        customer: The column of the customer, to count those behind each row.
        method: "apriori", "son", "toivonen", "sample", or an object with that method's settings.
        counting: "auto" or "bitmaps" choose a plan from the data's statistics. "joins" is the textbook, and slow.
        memory_limit: Past this size, such as "2GB", a DuckDB that fimsql opens spills to disk.
        threads: The most threads that such a DuckDB uses.
        max_itemsets: Refuse to find more itemsets.
    """
    spec, selection = SourceSpec.of_baskets(locals()), Selection.of(locals())
    support, method = Support.of(min_support, min_count, bool(spec.by)), method_of(method)
    search = Search.of(max_itemsets, max_length, counting)
    check_mining(method, by=bool(spec.by), carried=spec.carry)
    with opening(spec) as ws:
        data, estimate = read(ws, spec, support, sized=isinstance(method, Sample)), None
        free = min_support is None and min_count is None and not isinstance(method, Sample)
        if isinstance(method, Sample):
            drawn, estimate = sample.estimate(data.transactions, method, support, search.max_length)
            data, method = data.with_transactions(drawn), method if estimate else Apriori()
        return Result(data, Miner(data.vocabulary, search, method, selection, free), support, estimate)
