"""The rows of the itemsets and the rules tables, with items in place of codes."""

from __future__ import annotations

from dataclasses import dataclass, replace

from fimsql.analysis.behind import consequent_values, values_and_customers
from fimsql.baskets.sizes import naming_huge_baskets
from fimsql.baskets.strata import Strata
from fimsql.db.query import Query, Relation, WorkTable
from fimsql.mining.like_for_like import LikeForLike, corrected
from fimsql.mining.rules import Rules, ap_genrules
from fimsql.mining.search import Frequent, Miner
from fimsql.spec.measures import ADJUSTED_MEASURES, MEASURES, OPTIONAL_MEASURES
from fimsql.spec.selection import RuleOptions, Selection


def itemset_rows(miner: Miner, selection: Selection) -> Query:
    frequent, vocabulary = miner.frequent(selection, for_rules=False), miner.vocabulary
    ws, coded, labels = frequent.ws, frequent.coded, vocabulary.labels
    values = customers = None
    if selection.constrained or coded.transactions.carried or labels or (selection.condensed and frequent.max_length):
        selected = frequent.select(selection, vocabulary.wanted(selection))
        values, customers = values_and_customers(coded, selected)
        named: Relation = ws.make("analysis/tables:named", itemsets=selected, codes=coded.codes, labels=labels)
    else:
        named = frequent.shown(selection).expansion(coded.codes)
    groups = vocabulary.transactions.groups.table
    return ws.query(
        "analysis/tables:itemsets", itemsets=named, groups=groups, labelled=labels, values=values, customers=customers
    )


@dataclass(frozen=True)
class Derived:
    """Rules, before any test of them."""

    rules: Rules
    #: With strata, it has what is `expected` too.
    table: WorkTable
    alike: LikeForLike

    @classmethod
    def of(cls, miner: Miner, selection: Selection, options: RuleOptions, strata: Strata | None = None) -> Derived:
        """`strata` are needed if the options compare like with like."""
        frequent, vocabulary = miner.frequent(selection, for_rules=True), miner.vocabulary
        with naming_huge_baskets(vocabulary.transactions):
            rules = ap_genrules(frequent, selection, vocabulary.wanted(selection), options)
        if not strata:
            return cls(rules, rules.table, LikeForLike(frequent.ws, None))
        itemsets = used(frequent, rules.table, "id", "antecedent_id", "consequent_id")
        alike = LikeForLike.of(frequent.whole, itemsets, strata)
        return cls(rules, alike.expect(rules.table), alike)

    def significant(self, level: float, test: str | None = None) -> WorkTable:
        alike = replace(self.alike, counts=None) if test == "fisher" else self.alike
        tried = self.rules.tried(every_pair=bool(alike.counts))
        return alike.significant(self.table, corrected(alike.ws, level, tried))

    def rows(self, labels: WorkTable | None, options: RuleOptions) -> Query:
        table = self.significant(options.significant, options.test) if options.significant else self.table
        return described(self.rules.frequent, table, labels, options)


def used(frequent: Frequent, rules: Relation, *columns: str) -> Query:
    """The itemsets whose ids stand in these columns of the rules."""
    return frequent.ws.query("analysis/tables:used", itemsets=frequent.exact.complete, rules=rules, columns=columns)


def described(
    frequent: Frequent, rules: WorkTable, labels: WorkTable | None, options: RuleOptions, behind: bool = True
) -> Query:
    """The rules with their items, their measures, and the money and customers `behind` them."""
    ws, coded = frequent.ws, frequent.coded
    sides = used(frequent, rules, "antecedent_id", "consequent_id")
    values, customers = values_and_customers(coded, used(frequent, rules, "id")) if behind else (None, None)
    measures = MEASURES | (ADJUSTED_MEASURES if options.adjust else {})
    return ws.query(
        "analysis/tables:rules",
        rules=rules,
        sides=ws.make("analysis/tables:named", itemsets=sides, codes=coded.codes, labels=labels),
        measures=measures | {name: OPTIONAL_MEASURES[name] for name in options.measure},
        tested=options.significant,
        labelled=labels,
        values=values and consequent_values(frequent, rules, values),
        customers=customers,
    )
