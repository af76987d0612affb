"""`fimsql.findings`."""

from __future__ import annotations

from collections.abc import Sequence

from fimsql.analysis.findings import LEAST, MAX_LENGTH, TOP, check_findings, find
from fimsql.baskets.dataset import opening, read
from fimsql.output.table import Outcome
from fimsql.spec.arguments import whole
from fimsql.spec.layouts import Layout
from fimsql.spec.methods import MAX_ITEMSETS, Search
from fimsql.spec.selection import Selection
from fimsql.spec.source import SourceSpec


def findings(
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
    containing: object = None,
    antecedent: object = None,
    consequent: object = None,
    across: str | None = None,
    max_length: int = MAX_LENGTH,
    sort: str = "extra",
    top: int = TOP,
    label: str | None = None,
    labels: object = None,
    value: str | None = None,
    customer: str | None = None,
    memory_limit: str | None = None,
    threads: int | None = None,
    max_itemsets: int = MAX_ITEMSETS,
) -> Outcome:
    """The things worth knowing: rules that are significant like for like, and that each tell something new.

    There is no threshold to choose. The table's `summary` says how deep the search went.

    Args:
        across: Only findings whose items differ in this column, of `labels` or of the data, such as the department.
        sort: What makes a finding weigh more: "extra", the baskets beyond those expected, or "value".
        top: The most findings, of each segment.
        customer: The column of the customer. A finding then needs 5 of them.

    The other arguments are those of `mine`.
    """
    spec, selection = SourceSpec.of_baskets(locals()), Selection.of(locals())
    search = Search.of(max_itemsets, whole(max_length, "max_length", 2))
    check_findings(selection, spec)
    with opening(spec) as ws:
        return find(read(ws, spec, LEAST), selection, search)
