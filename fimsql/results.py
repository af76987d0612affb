"""What `mine` returns: the itemsets, the rules that follow from them, and how they were found."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from types import TracebackType
from typing import Any

from fimsql.arrange import ITEMSET_ORDER, RULE_ORDER, Order, arrange
from fimsql.counting.levels import Pass
from fimsql.dataset import Dataset
from fimsql.db.query import Query, Rows
from fimsql.db.workspace import Statement
from fimsql.measures import MEASURES, OPTIONAL_MEASURES
from fimsql.methods.sample import Estimate
from fimsql.mining import Frequent, Miner
from fimsql.options import MAX_RULES, RuleOptions, Sample, Selection, check_showing, sort_key
from fimsql.reach import reach
from fimsql.rules import generate
from fimsql.sizes import naming_huge_baskets
from fimsql.summary import note_anonymous, note_busiest_segment, note_nothing_frequent, summarize
from fimsql.table import Table
from fimsql.thresholds import Fraction, Support


class Result:
    """Its tables stay in the database until `close`, which a `with` block calls."""

    def __init__(
        self,
        data: Dataset,
        miner: Miner,
        selection: Selection,
        support: Support,
        thresholded: bool,
        estimate: Estimate | None,
    ) -> None:
        self._data, self._miner, self._mined = data, miner, selection
        self._support, self._thresholded = support, thresholded
        self._ws = data.ws
        #: Set when the counts are a sample's, and None when they are exact.
        self.estimate = estimate
        self._searches: dict[Selection, Frequent] = {}
        self._frequent = self._search(selection, for_rules=False)

    @property
    def baskets(self) -> int:
        """N: over all segments, and for an estimate the sample's."""
        return self._data.transactions.groups.baskets

    @property
    def min_count(self) -> int:
        """The count threshold in force; with `by`, the lowest segment's."""
        return self._frequent.coded.transactions.groups.least_need

    @property
    def passes(self) -> list[Pass]:
        return self._miner.search.passes

    @property
    def details(self) -> dict[str, float]:
        """SON's chunks, batches and candidates; Toivonen's sample_size, lowered_threshold, border and rounds."""
        return self._miner.search.details

    @property
    def statements(self) -> list[Statement]:
        """Every statement run so far, with its seconds."""
        return self._ws.statements

    @property
    def notes(self) -> list[str]:
        return self._ws.notes

    @property
    def inputs(self) -> tuple[Path, ...]:
        """The files that were read."""
        return self._data.inputs.named

    def summary(self) -> str:
        """The baskets, the thresholds in force and the method."""
        support = None if self._frequent.top else self._support
        return summarize(self._data, self._frequent.coded.transactions.groups, support, self.details, self.estimate)

    def itemsets(
        self,
        *,
        closed: bool = False,
        maximal: bool = False,
        containing: object = None,
        min_customers: int | None = None,
        sort: str | None = None,
        top: int | None = None,
    ) -> Table:
        """The frequent itemsets, commonest first."""
        selection = Selection.of(
            closed=closed, maximal=maximal, containing=containing, min_customers=min_customers, sort=sort, top=top
        ).within(self._mined)
        columns = check_showing(selection, None, self._miner.method, self._data.source.carried)
        ws, labels = self._ws, self._data.labels
        frequent = self._search(selection, for_rules=False)
        coded = frequent.coded
        values = customers = None
        if selection.condensed or selection.constrained or self._data.source.carried or labels:
            selected = frequent.select(selection, self._data.vocabulary.wanted(selection))
            values, customers = reach(coded, selected)
            named: Rows = ws.make("results/named", itemsets=selected, codes=coded.codes, labels=labels)
        else:
            named = frequent.itemsets.expansion(coded.codes)
        rows = ws.query(
            "results/itemsets",
            itemsets=named,
            groups=self._data.transactions.groups.table,
            labelled=labels,
            values=values,
            customers=customers,
        )
        return self._table("itemsets", rows, columns + ["itemset_labels"] * bool(labels), selection, ITEMSET_ORDER)

    def rules(
        self,
        min_confidence: Fraction = 0.1,
        *,
        min_lift: float | None = None,
        max_consequent_length: int | str | None = 1,
        closed: bool = False,
        maximal: bool = False,
        containing: object = None,
        antecedent: object = None,
        consequent: object = None,
        non_redundant: bool = False,
        significant: Fraction | None = None,
        measure: str | Iterable[str] | None = None,
        min_customers: int | None = None,
        sort: str | None = None,
        top: int | None = None,
        max_rules: int = MAX_RULES,
    ) -> Table:
        """The rules that hold, by leverage. Asking again with other settings does not mine again."""
        options = RuleOptions.of(
            min_confidence, min_lift, max_consequent_length, non_redundant, significant, measure, max_rules
        )
        selection = Selection.of(
            closed=closed,
            maximal=maximal,
            containing=containing,
            antecedent=antecedent,
            consequent=consequent,
            min_customers=min_customers,
            sort=sort,
            top=top,
        ).within(self._mined)
        columns = check_showing(selection, options, self._miner.method, self._data.source.carried)
        ws, labels = self._ws, self._data.labels
        frequent = self._search(selection, for_rules=True)
        with naming_huge_baskets(self._data.transactions):
            rules = generate(frequent, selection, self._data.vocabulary.wanted(selection), options)
        itemsets = frequent.exact.complete
        if not (selection.min_customers or selection.top):
            note_busiest_segment(self._data, rules)
        if self.estimate:
            ws.note("The sample's promise is for supports alone, and not for confidence or lift.")

        def used(*columns: str) -> Query:
            return ws.query("results/used", itemsets=itemsets, rules=rules, columns=columns)

        sides = ws.make(
            "results/named",
            itemsets=used("antecedent_id", "consequent_id"),
            codes=frequent.coded.codes,
            labels=labels,
        )
        values, customers = reach(frequent.coded, used("id"))
        rows = ws.query(
            "results/rules",
            rules=rules,
            sides=sides,
            measures=MEASURES | {name: OPTIONAL_MEASURES[name] for name in options.measures},
            tested=options.significant,
            labelled=labels,
            values=values and ws.make("reach/consequent_values", rules=rules, itemsets=itemsets, values=values),
            customers=customers,
        )
        columns += ["antecedent_labels", "consequent_labels"] * bool(labels)
        return self._table("rules", rows, columns, selection, RULE_ORDER)

    def report(self, path: str | os.PathLike[str], **rule_options: Any) -> None:
        """Write `rules(**rule_options)` as one HTML page that works offline. It needs the [report] extra."""
        from fimsql import report

        path = report.destination(path, ())
        report.write(self, self.rules(**rule_options), path, rule_options)

    def close(self) -> None:
        """Drop the work tables, and close the connection if fimsql opened it."""
        self._ws.close()

    def __enter__(self) -> Result:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, traceback: TracebackType | None) -> None:
        self.close()

    def __repr__(self) -> str:
        return "\n".join([self.summary(), *map(str, self.passes), *self.notes])

    def _search(self, selection: Selection, for_rules: bool) -> Frequent:
        """The itemsets to select from. They are mined anew only where those in hand cannot tell."""
        self._ws.check_open()
        in_default_order = selection.sort is None or sort_key(selection.sort) == ("count", True)
        finds_threshold = (
            selection.top
            and in_default_order
            and not (for_rules or self._thresholded or selection.maximal or selection.min_customers)
            and not isinstance(self._miner.method, Sample)
        )
        if finds_threshold:
            asked = replace(selection, sort=None)
        else:
            deeper = selection.condensed and self._miner.search.max_length is not None
            asked = replace(self._mined, closed=self._mined.condensed or deeper, maximal=False, top=None)
        if asked not in self._searches:
            with naming_huge_baskets(self._data.transactions):
                self._searches[asked] = self._miner.mine(asked)
            if not self._searches[asked].itemsets.nodes.rows:
                note_nothing_frequent(self._data.transactions, narrowed=asked.constrained)
        return self._searches[asked]

    def _table(self, kind: str, rows: Query, columns: list[str], selection: Selection, order: Order) -> Table:
        data = self._data
        epsilon = self.estimate.epsilon if self.estimate else None
        groups = data.transactions.groups.table
        view = arrange(
            self._ws.query, rows, columns, order, selection, groups, data.source.segments, epsilon, kind == "rules"
        )
        if "customers" in columns:
            note_anonymous(
                data, view.rows, [side for side in columns if side in ("itemset", "antecedent", "consequent")]
            )
        return Table(self._ws, kind, view.rows, view.titles, view.order, data.inputs, view.glimpse, not self.baskets)
