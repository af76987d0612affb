"""The rules that are real, as links for `Stories` to pick from."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations, product

from fimsql.analysis.behind import consequent_values, values_and_customers
from fimsql.analysis.stories import Link
from fimsql.analysis.tables import crossing, used
from fimsql.baskets.dataset import Dataset
from fimsql.db.query import WorkTable
from fimsql.mining import recount
from fimsql.mining.like_for_like import LikeForLike
from fimsql.mining.search import Frequent
from fimsql.spec.thresholds import MIN_CUSTOMERS

MIN_ADJUSTED_LIFT = 1.2
#: Two findings hold nearly the same baskets if they share this much of those that either holds.
_SAME_BASKETS = 0.7


def real_rules(frequent: Frequent, rules: WorkTable, alike: LikeForLike, cutoff: float) -> WorkTable:
    """The rules that are strong enough and significant, and to which each item of the antecedent adds significantly."""
    ws = frequent.ws
    lifted = ws.make("analysis/findings:lifted", rules=alike.expect(rules), least=MIN_ADJUSTED_LIFT)
    significant = alike.significant(lifted, cutoff)
    if frequent.exact.longest < 3:
        return significant
    parts = ws.make("analysis/findings:parts", rules=significant, subsets=frequent.exact.all_subsets())
    adding = alike.significant(alike.expect(parts, given=True), cutoff)
    return ws.make("analysis/findings:productive", rules=significant, adding=adding)


def weighed(data: Dataset, frequent: Frequent, rules: WorkTable, by_value: bool) -> tuple[list[Link], list[Link]]:
    """Each itemset's best rule, the weightiest first; and those of them that reach across, if that was asked."""
    values = None
    if by_value and (summed := values_and_customers(frequent.coded, used(frequent, rules, "id"), ["value"])[0]):
        values = consequent_values(frequent, rules, summed)
    rows = data.ws.fetch(
        "analysis/findings:links",
        rules=rules,
        itemsets=frequent.exact.complete,
        longest=frequent.exact.longest,
        values=values,
        crossing=data.across and crossing(frequent, rules, data.across),
    )
    links = [
        (Link(int(id_), int(consequent), int(group), int(n), lift, weight, frozenset(filter(None, codes))), crosses)
        for id_, consequent, group, n, lift, weight, crosses, *codes in rows
    ]
    return [link for link, _ in links], [link for link, crosses in links if crosses]


def kin(data: Dataset, frequent: Frequent) -> list[tuple[int, int]]:
    ancestors = frequent.coded.ancestors()
    return (
        [(int(low), int(high)) for low, high in data.ws.fetch("db/relations:all", rows=ancestors)] if ancestors else []
    )


def namesakes(data: Dataset, frequent: Frequent, constrained: bool) -> dict[int, int]:
    """Who names items wants to hear of each of an attribute's values, unless the one is just the other's opposite."""
    ws, attributes = data.ws, None
    if data.source.attributes:
        attributes = ws.load("attributes", {"prefix": "VARCHAR"}, [(f"{name}=",) for name in data.source.attributes])
    elif not data.labels:
        return {}
    codes, only_two = frequent.coded.codes, attributes and constrained
    return dict(
        ws.fetch(
            "analysis/findings:namesakes", codes=codes, labels=data.labels, attributes=attributes, only_two=only_two
        )
    )


def vet(frequent: Frequent, batch: Sequence[Link], picked: Sequence[Link], by_baskets: bool) -> dict[int, set[int]]:
    """The links with enough customers; and `by_baskets`, for each the others that hold nearly the same baskets."""
    ws, coded = frequent.ws, frequent.coded
    if "customer" in coded.transactions.carried:
        itemsets = as_itemsets(frequent, {link.id: list(link.codes) for link in batch})
        _, customers = values_and_customers(coded, itemsets, ["customer"])
        enough = {id_ for id_, count, _ in ws.fetch("db/relations:all", rows=customers) if count >= MIN_CUSTOMERS}
        batch = [link for link in batch if link.id in enough]
    fit: dict[int, set[int]] = {link.id: set() for link in batch}
    close = [
        (earlier, later)
        for earlier, later in ([*product(picked, batch), *combinations(batch, 2)] if by_baskets else [])
        if earlier.group == later.group and _SAME_BASKETS <= earlier.count / later.count <= 1 / _SAME_BASKETS
    ]
    if close:  # the baskets that two links share are those that hold all of their items
        unions = as_itemsets(frequent, {at: list(one.codes | other.codes) for at, (one, other) in enumerate(close)})
        for at, shared in ws.fetch("analysis/findings:counts", itemsets=recount.count(coded, unions)):
            earlier, later = close[int(at)]
            if shared >= _SAME_BASKETS * (earlier.count + later.count - shared):
                fit[later.id].add(earlier.id)
    return fit


def as_itemsets(frequent: Frequent, codes: dict[int, list[int]]) -> WorkTable:
    members = [(id_, code) for id_, held in codes.items() for code in held]
    table = frequent.ws.load("members", {"id": "BIGINT", "code": "BIGINT"}, members)
    return frequent.ws.make("analysis/findings:itemsets", members=table)
