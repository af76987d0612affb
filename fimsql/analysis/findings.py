"""Findings: the links that are real, that weigh most, and that each tell something new."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, product

from fimsql.analysis.covers import values_and_customers
from fimsql.analysis.stories import Link, Stories
from fimsql.analysis.tables import consequent_values, described, used
from fimsql.baskets.dataset import Dataset
from fimsql.db.query import Query, WorkTable
from fimsql.mining import recount
from fimsql.mining.like_for_like import LikeForLike
from fimsql.mining.rules import ap_genrules
from fimsql.mining.search import Frequent, Miner
from fimsql.output.order import RULE_ORDER, arrange
from fimsql.output.summary import depth, describe, note_anonymous
from fimsql.output.table import Outcome
from fimsql.spec.arguments import choice
from fimsql.spec.errors import OptionError
from fimsql.spec.methods import Apriori, Budget, Search
from fimsql.spec.selection import RuleOptions, Selection, check_showing
from fimsql.spec.source import SourceSpec
from fimsql.spec.wording import counted

ALPHA, MIN_ADJUSTED_LIFT, MIN_CUSTOMERS = 0.05, 1.2, 5
TOP, MAX_LENGTH = 20, 3
#: Fewer baskets than 5 could hardly be significant among so many rules.
BUDGET = Budget(min_count=5, items=20_000, itemsets=100_000)
#: Two findings hold nearly the same baskets if they share this much of those that either holds.
_SAME_BASKETS = 0.7
_OPTIONS = RuleOptions(min_confidence=0, adjust=True, significant=ALPHA)


def check_findings(selection: Selection, spec: SourceSpec) -> None:
    if selection.sort is not None and choice(selection.sort, "sort", ("extra", "value")) == "value" and not spec.value:
        raise OptionError("To sort by value, add `value=COL`.")


def find(data: Dataset, selection: Selection, search: Search) -> Outcome:
    ws, vocabulary, strata = data.ws, data.vocabulary, data.strata
    frequent = Miner(vocabulary, replace(search, budget=BUDGET), asked=replace(selection, sort=None)).frequent(
        selection, for_rules=True
    )
    rules = ap_genrules(frequent, selection, vocabulary.wanted(selection), _OPTIONS)
    tried = rules.tried(every_pair=True)
    alike = LikeForLike.of(frequent.whole, frequent.exact.complete, strata)
    real = _real(frequent, rules.table, alike, ALPHA / max(1, tried))

    links, crossing = _links(data, frequent, real, selection.sort == "value")
    kin = _kin(data, frequent)
    stories = Stories(links, kin, selection.top or TOP, recur=selection.constrained).pick(
        crossing, lambda batch, picked: _vet(frequent, batch, picked, selection.constrained)
    )
    keys = [(story.link.id, story.link.consequent_id) for story in stories]
    picked = ws.load("picked", {"id": "BIGINT", "consequent_id": "BIGINT"}, keys)
    related = _itemsets(frequent, {story.link.id: story.related for story in stories})
    rows = ws.query(
        "analysis/findings:findings",
        rules=described(
            frequent, ws.make("analysis/findings:picked", rules=real, picked=picked), data.labels, _OPTIONS
        ),
        related=ws.make("analysis/tables:named", itemsets=related, codes=frequent.coded.codes, labels=data.labels),
        labelled=data.labels,
    )
    outcome = _table(data, rows, selection)
    outcome.summary = _summary(data, frequent.run.min_counts, tried, len(crossing), len(stories), selection.top or TOP)
    return outcome


def _table(data: Dataset, rows: Query, selection: Selection) -> Outcome:
    columns = check_showing(Selection(), RuleOptions(adjust=True), Apriori(), data.source.carried)
    labels = ["antecedent_labels", "consequent_labels"] * bool(data.labels)
    columns += [*labels, "p_value", "related", *["related_labels"] * bool(labels)]
    order = (("extra", True), *RULE_ORDER[1:])
    groups, segments = data.transactions.groups, data.source.segments
    view = arrange(data.ws, rows, columns, order, Selection(sort=selection.sort), groups.table, segments)
    if "customers" in columns:
        note_anonymous(data, view.rows, ["antecedent", "consequent"])
    return Outcome(data.ws, "findings", view, data.inputs, not groups.baskets)


def _summary(data: Dataset, min_counts: Sequence[int], tried: int, links: int, found: int, top: int) -> str:
    passed = f"{counted(links, 'link')} passed"
    if not found:
        outcome = "Nothing goes together more than chance and the baskets' sizes explain, so there is no finding."
        if links:
            outcome = f"{passed}, but none has {MIN_CUSTOMERS} customers, so there is no finding."
    elif found < top and not data.source.segments:
        outcome = f"{passed}. They make {counted(found, 'distinct finding')}, and there are no more."
    else:
        outcome = f"{passed}. The findings are the first that are distinct."
    test = (
        f"With {tried:,} rules tried, a finding takes p <= {ALPHA / max(1, tried):.3g} "
        f"and an adjusted lift of {MIN_ADJUSTED_LIFT}."
    )
    return "\n".join([describe(data, depth(min_counts)), data.strata.summary, f"{test} {outcome}"])


def _real(frequent: Frequent, rules: WorkTable, alike: LikeForLike, cutoff: float) -> WorkTable:
    """The rules that are strong enough and significant, and to which each item of the antecedent adds significantly."""
    ws = frequent.ws
    lifted = ws.make("analysis/findings:lifted", rules=alike.expect(rules), least=MIN_ADJUSTED_LIFT)
    significant = alike.significant(lifted, cutoff)
    if frequent.exact.longest < 3:
        return significant
    parts = ws.make("analysis/findings:parts", rules=significant, subsets=frequent.exact.all_subsets())
    adding = alike.significant(alike.expect(parts, given=True), cutoff)
    return ws.make("analysis/findings:productive", rules=significant, adding=adding)


def _links(data: Dataset, frequent: Frequent, rules: WorkTable, by_value: bool) -> tuple[list[Link], list[Link]]:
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
        codes=frequent.coded.codes,
        across=data.across,
    )
    links = [
        (Link(int(id_), int(consequent), int(group), int(n), lift, frozenset(filter(None, codes))), crosses)
        for id_, consequent, group, n, lift, crosses, *codes in rows
    ]
    return [link for link, _ in links], [link for link, crosses in links if crosses]


def _kin(data: Dataset, frequent: Frequent) -> list[tuple[int, int]]:
    ws, coded = data.ws, frequent.coded
    pairs = []
    if ancestors := coded.ancestors():
        pairs += ws.fetch("db/relations:all", rows=ancestors)
    if data.source.attributes:
        names = ws.load("attributes", {"prefix": "VARCHAR"}, [(f"{name}=",) for name in data.source.attributes])
        pairs += ws.fetch("analysis/findings:opposites", codes=coded.codes, attributes=names)
    return [(int(one), int(other)) for one, other in pairs]


def _vet(frequent: Frequent, batch: Sequence[Link], picked: Sequence[Link], by_baskets: bool) -> dict[int, set[int]]:
    """The links with enough customers; and `by_baskets`, for each the others that hold nearly the same baskets."""
    ws, coded = frequent.ws, frequent.coded
    if "customer" in coded.transactions.carried:
        itemsets = _itemsets(frequent, {link.id: list(link.codes) for link in batch})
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
        unions = _itemsets(frequent, {at: list(one.codes | other.codes) for at, (one, other) in enumerate(close)})
        for at, shared in ws.fetch("analysis/findings:counts", itemsets=recount.count(coded, unions)):
            earlier, later = close[int(at)]
            if shared >= _SAME_BASKETS * (earlier.count + later.count - shared):
                fit[later.id].add(earlier.id)
    return fit


def _itemsets(frequent: Frequent, codes: dict[int, list[int]]) -> WorkTable:
    members = [(id_, code) for id_, held in codes.items() for code in held]
    table = frequent.ws.load("members", {"id": "BIGINT", "code": "INTEGER"}, members)
    return frequent.ws.make("analysis/findings:itemsets", members=table)
