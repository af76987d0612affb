"""Builds the table that `findings` returns: a short list of the links that matter, without repeats.

A *link* is a set of items that are bought together more than chance explains. `links.py` finds them, each with a
weight: its baskets beyond those expected, or their value. `ranges.py` marks the obvious ones, such as two colours of
one mug, and `distinct.py` passes over those that repeat an earlier finding.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial

from fimsql.analysis.distinct import Finding, Picker
from fimsql.analysis.links import ancestors, as_itemsets, links_of, overlaps, real_rules, same_names
from fimsql.analysis.ranges import OBVIOUSNESS, ranges_of
from fimsql.analysis.tables import described
from fimsql.baskets.dataset import Dataset
from fimsql.baskets.notes import note_cancelled
from fimsql.baskets.strata import Strata
from fimsql.db.query import Query, WorkTable
from fimsql.mining.budget import Depth
from fimsql.mining.rules import ap_genrules
from fimsql.mining.search import Frequent, Miner
from fimsql.mining.significance import ALPHA, Correction
from fimsql.output.order import RULE_ORDER, Order, View, arrange
from fimsql.output.summary import describe, note_anonymous, searched, unguarded
from fimsql.output.table import Table, answer
from fimsql.spec.budget import DETAILING, TESTING
from fimsql.spec.methods import Apriori, Search
from fimsql.spec.selection import RuleOptions, Selection, check_showing
from fimsql.spec.thresholds import MIN_ADJUSTED_LIFT, Support
from fimsql.spec.wording import counted

TOP, MAX_LENGTH = 20, 3
#: A link in fewer baskets could hardly be significant among so many rules.
LEAST = Support(count=5)
#: The second search goes a little deeper than the first page needs, since its stricter test may take a few off it.
_MARGIN = 0.8
_OPTIONS = RuleOptions(min_confidence=0, adjust=True, significant=ALPHA)
#: By `sort`, the columns that order the page. Unless the user says otherwise, links across ranges lead.
_ORDERS: dict[str | None, Order] = {
    None: (("obviousness", False), ("extra", True)),
    "extra": (("extra", True),),
    "value": (("extra_value", True),),
}


@dataclass(frozen=True)
class _Found:
    """The outcome of one search."""

    frequent: Frequent
    rules: WorkTable
    correction: Correction
    links: int
    findings: list[Finding]
    #: Whether the links between different ranges were put first.
    by_range: bool

    @property
    def depth(self) -> Depth:
        assert self.frequent.run.depth
        return self.frequent.run.depth

    def lightest(self, top: int) -> dict[int, float]:
        """For each group, the weight that a link needs to be among its `top` findings. It is 0 while there is room."""
        weights: dict[int, list[float]] = {group: [] for group in self.depth.min_counts[-1]}
        for link in (finding.link for finding in self.findings):
            if link.same_range is False or not self.by_range:
                weights[link.group].append(link.weight)
        return {group: min(page) if len(page) == top else 0 for group, page in weights.items()}

    def settled(self, top: int) -> bool:
        """Whether no rarer link could be among the `top`. A link's extra baskets are fewer than its count."""
        floors = self.depth.min_counts[-1]
        return bool(floors) and all(weight >= floors[group] for group, weight in self.lightest(top).items())


def find(data: Dataset, selection: Selection, search: Search) -> Table:
    data = data.without_heavy_customers().without_huge()
    top, sort = selection.top or TOP, selection.sort
    by_count = sort != "value"  # a rare link may be worth much
    # The commonest itemsets often settle the first page, so a smaller budget is tried first.
    found = _search(data, data.strata, selection, replace(search, budget=DETAILING if by_count else TESTING))
    if by_count and found.depth.stopped_short and not found.settled(top):
        least = Support(count=max(LEAST.count, int(_MARGIN * min(found.lightest(top).values()))))
        del found  # and with it, its work tables
        found = _search(data.with_support(least), data.strata, selection, replace(search, budget=TESTING))
    note_cancelled(data.transactions, data.source.keys)
    depth = searched(found.frequent) + f" Nothing rarer could be among the first {top}." * (
        by_count and found.settled(top)
    )
    test = (
        f"With {found.correction.tried:,} rules tried, a finding takes p <= {found.correction.cutoff:.3g} "
        f"and an adjusted lift of {MIN_ADJUSTED_LIFT}."
    )
    said = [describe(data, depth), data.strata.summary, unguarded(data), f"{test} {_outcome(data, found, top)}"]
    return answer(data, "findings", _view(data, _rows(data, found), sort), *said)


def _search(data: Dataset, strata: Strata, selection: Selection, search: Search) -> _Found:
    vocabulary = data.vocabulary
    frequent = Miner(vocabulary, search, asked=replace(selection, sort=None)).frequent(selection, for_rules=True)
    rules = ap_genrules(frequent, selection, vocabulary.wanted(selection), _OPTIONS)
    correction = Correction(rules.tried(every_pair=True))
    real = real_rules(frequent, rules.table, strata, correction.cutoff)
    ranges = ranges_of(data, frequent.coded.codes)
    links, wanted = links_of(data, frequent, real, ranges, by_value=selection.sort == "value")
    if selection.sort is None:
        wanted.sort(key=lambda link: OBVIOUSNESS[link.same_range])
    named = selection.constrained
    by_baskets = partial(overlaps, frequent) if named else None
    picker = Picker(links, ancestors(frequent), same_names(data, frequent, named), selection.top or TOP, by_baskets)
    return _Found(
        frequent, real, correction, len(wanted), picker.pick(wanted), ranges is not None and selection.sort is None
    )


def _rows(data: Dataset, found: _Found) -> Query:
    ws, frequent, links = data.ws, found.frequent, [finding.link for finding in found.findings]
    keys = [(link.id, link.consequent_id, OBVIOUSNESS[link.same_range]) for link in links]
    picked = ws.load("picked", {"id": "BIGINT", "consequent_id": "BIGINT", "obviousness": "BIGINT"}, keys)
    rules = ws.make("mining/like_for_like:among", rules=found.rules, picked=picked)
    related = as_itemsets(frequent, {finding.link.id: finding.related for finding in found.findings})
    return ws.query(
        "analysis/findings:findings",
        rules=described(frequent, rules, data.labels, _OPTIONS),
        picked=picked,
        related=ws.make("analysis/tables:named", itemsets=related, codes=frequent.coded.codes, labels=data.labels),
        labelled=data.labels,
    )


def _view(data: Dataset, rows: Query, sort: str | None) -> View:
    columns = check_showing(Selection(), RuleOptions(adjust=True), Apriori(), data.source.carried)
    labels = ["antecedent_labels", "consequent_labels"] * bool(data.labels)
    columns += [*labels, "p_value", "same_range", "related", *["related_labels"] * bool(labels)]
    groups, segments = data.transactions.groups.table, data.source.segments
    view = arrange(data.ws, rows, columns, (*_ORDERS[sort], *RULE_ORDER[1:]), Selection(), groups, segments)
    if "customers" in columns:
        note_anonymous(data, view.rows, ["antecedent", "consequent"])
    return view


def _outcome(data: Dataset, found: _Found, top: int) -> str:
    """A search that stopped short never says that there is nothing, only that there is nothing that deep."""
    passed, findings = f"{counted(found.links, 'link')} passed", found.findings
    short = found.depth.stopped_short or found.frequent.coded.transactions.support != LEAST
    if not data.transactions.groups.baskets:
        return "There is no basket, so there is no finding."
    if not found.correction.tried:
        return "There is no rule to try, so there is no finding."
    if short and not findings:
        return "There is no finding that deep. Rarer links were not searched."
    if not findings:
        habits = " or a few customers' habits" * bool(data.customers)
        return f"Nothing goes together more than chance{habits} would explain, like for like, so there is no finding."
    order = " Links across ranges come first." * found.by_range
    if len(findings) < top and not data.source.segments:
        distinct = counted(len(findings), "distinct finding")
        return f"{passed}. They make {distinct}, and there are no more{' that deep' * short}.{order}"
    return f"{passed}. The findings are the first that are distinct.{order}"
