"""The rows of the itemsets and the rules tables, with items in place of codes."""

from __future__ import annotations

from fimsql.analysis.covers import values_and_customers
from fimsql.baskets.sizes import naming_huge_baskets
from fimsql.db.query import Query, Relation
from fimsql.mining.rules import ap_genrules
from fimsql.mining.search import Miner
from fimsql.spec.measures import MEASURES, OPTIONAL_MEASURES
from fimsql.spec.selection import RuleOptions, Selection


def itemset_rows(miner: Miner, selection: Selection) -> Query:
    frequent, vocabulary = miner.frequent(selection, for_rules=False), miner.vocabulary
    ws, coded, labels = frequent.ws, frequent.coded, vocabulary.labels
    values = customers = None
    if selection.condensed or selection.constrained or coded.transactions.carried or labels:
        selected = frequent.select(selection, vocabulary.wanted(selection))
        values, customers = values_and_customers(coded, selected)
        named: Relation = ws.make("analysis/tables:named", itemsets=selected, codes=coded.codes, labels=labels)
    else:
        named = frequent.itemsets.expansion(coded.codes)
    groups = vocabulary.transactions.groups.table
    return ws.query(
        "analysis/tables:itemsets", itemsets=named, groups=groups, labelled=labels, values=values, customers=customers
    )


def rule_rows(miner: Miner, selection: Selection, options: RuleOptions) -> Query:
    frequent, vocabulary = miner.frequent(selection, for_rules=True), miner.vocabulary
    ws, coded, labels = frequent.ws, frequent.coded, vocabulary.labels
    with naming_huge_baskets(vocabulary.transactions):
        rules = ap_genrules(frequent, selection, vocabulary.wanted(selection), options)
    itemsets = frequent.exact.complete

    def used(*columns: str) -> Query:
        return ws.query("analysis/tables:used", itemsets=itemsets, rules=rules, columns=columns)

    sides = ws.make(
        "analysis/tables:named", itemsets=used("antecedent_id", "consequent_id"), codes=coded.codes, labels=labels
    )
    values, customers = values_and_customers(coded, used("id"))
    return ws.query(
        "analysis/tables:rules",
        rules=rules,
        sides=sides,
        measures=MEASURES | {name: OPTIONAL_MEASURES[name] for name in options.measure},
        tested=options.significant,
        labelled=labels,
        values=values and ws.make("analysis/covers:consequent_values", rules=rules, itemsets=itemsets, values=values),
        customers=customers,
    )
