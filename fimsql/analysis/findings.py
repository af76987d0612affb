"""Findings: the links that are real, that weigh most, and that each tell something new."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace

from fimsql.analysis.links import (
    MIN_ADJUSTED_LIFT,
    as_itemsets,
    kin,
    namesakes,
    real_rules,
    vet,
    weighed,
)
from fimsql.analysis.stories import Stories, Story
from fimsql.analysis.tables import described
from fimsql.baskets.dataset import Dataset
from fimsql.db.query import Query, WorkTable
from fimsql.mining.budget import Depth
from fimsql.mining.like_for_like import LikeForLike
from fimsql.mining.rules import ap_genrules
from fimsql.mining.search import Frequent, Miner
from fimsql.mining.significance import ALPHA, Correction
from fimsql.output.order import RULE_ORDER, View, arrange
from fimsql.output.summary import describe, note_anonymous, searched
from fimsql.output.table import Table, answer
from fimsql.spec.budget import TESTING, Budget
from fimsql.spec.methods import Apriori, Search
from fimsql.spec.selection import RuleOptions, Selection, check_showing
from fimsql.spec.thresholds import MIN_CUSTOMERS, Support
from fimsql.spec.wording import counted

TOP, MAX_LENGTH = 20, 3
#: Fewer baskets than 5 could hardly be significant among so many rules.
LEAST = Support(count=5)
#: A link has fewer extra baskets than baskets, so the commonest tenth of the itemsets often settles the first page.
_FIRST_LOOK = Budget(cost=10 * TESTING.cost)
_OPTIONS = RuleOptions(min_confidence=0, adjust=True, significant=ALPHA)


@dataclass(frozen=True)
class _Found:
    frequent: Frequent
    rules: WorkTable
    tried: int
    links: int
    stories: list[Story]

    @property
    def depth(self) -> Depth:
        assert self.frequent.run.depth
        return self.frequent.run.depth

    def settled(self, top: int) -> bool:
        """Whether every group's page is full, so that no rarer link could have had a place."""
        floors = self.depth.min_counts[-1]
        heavy = Counter(story.link.group for story in self.stories if story.link.weight >= floors[story.link.group])
        return list(heavy.values()) == [top] * len(floors)


def find(data: Dataset, selection: Selection, search: Search) -> Table:
    data = data.without_huge()
    top, by_value = selection.top or TOP, selection.sort == "value"
    found = _search(data, selection, replace(search, budget=TESTING if by_value else _FIRST_LOOK))
    settled = not by_value and found.settled(top)
    if found.depth.stopped_short and not (by_value or settled):
        del found  # and its work tables
        found = _search(data, selection, replace(search, budget=TESTING))
        settled = found.settled(top)
    return answer(data, "findings", _view(data, _rows(data, found), selection), _summary(data, found, top, settled))


def _search(data: Dataset, selection: Selection, search: Search) -> _Found:
    vocabulary = data.vocabulary
    frequent = Miner(vocabulary, search, asked=replace(selection, sort=None)).frequent(selection, for_rules=True)
    rules = ap_genrules(frequent, selection, vocabulary.wanted(selection), _OPTIONS)
    tried = rules.tried(every_pair=True)
    alike = LikeForLike.of(frequent.whole, frequent.exact.complete, data.strata)
    real = real_rules(frequent, rules.table, alike, Correction(tried).cutoff)
    links, crossing = weighed(data, frequent, real, selection.sort == "value")
    recur = selection.constrained
    teller = Stories(links, kin(data, frequent), namesakes(data, frequent, recur), selection.top or TOP, recur)
    stories = teller.pick(crossing, lambda batch, picked: vet(frequent, batch, picked, recur))
    return _Found(frequent, real, tried, len(crossing), stories)


def _rows(data: Dataset, found: _Found) -> Query:
    ws, frequent = data.ws, found.frequent
    keys = [(story.link.id, story.link.consequent_id) for story in found.stories]
    picked = ws.load("picked", {"id": "BIGINT", "consequent_id": "BIGINT"}, keys)
    rules = ws.make("analysis/findings:picked", rules=found.rules, picked=picked)
    related = as_itemsets(frequent, {story.link.id: story.related for story in found.stories})
    return ws.query(
        "analysis/findings:findings",
        rules=described(frequent, rules, data.labels, _OPTIONS),
        related=ws.make("analysis/tables:named", itemsets=related, codes=frequent.coded.codes, labels=data.labels),
        labelled=data.labels,
    )


def _view(data: Dataset, rows: Query, selection: Selection) -> View:
    columns = check_showing(Selection(), RuleOptions(adjust=True), Apriori(), data.source.carried)
    labels = ["antecedent_labels", "consequent_labels"] * bool(data.labels)
    columns += [*labels, "p_value", "related", *["related_labels"] * bool(labels)]
    order = (("extra", True), *RULE_ORDER[1:])
    groups, segments = data.transactions.groups, data.source.segments
    view = arrange(data.ws, rows, columns, order, Selection(sort=selection.sort), groups.table, segments)
    if "customers" in columns:
        note_anonymous(data, view.rows, ["antecedent", "consequent"])
    return view


def _summary(data: Dataset, found: _Found, top: int, settled: bool) -> str:
    passed, findings = f"{counted(found.links, 'link')} passed", len(found.stories)
    short = found.depth.stopped_short
    if not data.transactions.groups.baskets:
        outcome = "There is no basket, so there is no finding."
    elif found.links and not findings:
        outcome = f"{passed}, but none has {MIN_CUSTOMERS} customers, so there is no finding{' that deep' * short}."
    elif short and not findings:
        outcome = "There is no finding that deep. Rarer links were not searched."
    elif not findings:
        outcome = "Nothing goes together more than chance and the baskets' sizes explain, so there is no finding."
    elif findings < top and not data.source.segments:
        distinct = counted(findings, "distinct finding")
        outcome = f"{passed}. They make {distinct}, and there are no more{' that deep' * short}."
    else:
        outcome = f"{passed}. The findings are the first that are distinct."
    depth = searched(found.frequent) + f" Nothing rarer could be among the first {top}." * settled
    test = (
        f"With {found.tried:,} rules tried, a finding takes p <= {Correction(found.tried).cutoff:.3g} "
        f"and an adjusted lift of {MIN_ADJUSTED_LIFT}."
    )
    return "\n".join([describe(data, depth), data.strata.summary, f"{test} {outcome}"])
