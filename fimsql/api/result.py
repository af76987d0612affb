"""What `mine` returns: the itemsets, the rules that follow from them, and how they were found."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, Self

from fimsql.analysis.answers import further_answers
from fimsql.analysis.findings import MAX_LENGTH, TOP, check_findings, find
from fimsql.analysis.links import MIN_ADJUSTED_LIFT
from fimsql.analysis.stories import STRONG
from fimsql.analysis.tables import Derived, described, itemset_rows
from fimsql.baskets.dataset import Dataset, read
from fimsql.baskets.strata import Strata
from fimsql.db.query import Query
from fimsql.db.workspace import Statement
from fimsql.mining.like_for_like import ALPHA
from fimsql.mining.methods.sample import Estimate
from fimsql.mining.run import Pass
from fimsql.mining.search import Miner
from fimsql.output.order import ITEMSET_ORDER, RULE_ORDER, arrange
from fimsql.output.summary import note_anonymous, note_busiest_segment, summarize
from fimsql.output.table import Outcome, Table
from fimsql.spec.arguments import Fraction, texts
from fimsql.spec.errors import OptionError, SourceError
from fimsql.spec.methods import Search
from fimsql.spec.selection import MAX_RULES, RuleOptions, Selection, check_showing
from fimsql.spec.thresholds import Support


class Result:
    """What `mine` found. Its tables stay in the database until `close`, which a `with` block calls.

    Attributes:
        estimate: An `Estimate` when the counts are a sample's, and None when they are exact.
    """

    def __init__(self, data: Dataset, miner: Miner, support: Support, estimate: Estimate | None) -> None:
        self._data, self._miner, self._support, self.estimate = data, miner, support, estimate
        self._frequent = miner.frequent(miner.asked, for_rules=False)
        #: The strata of the latest rules that had any.
        self._compared: Strata | None = None
        #: The latest rules, if they were compared like for like, for a report to test.
        self._derived: Derived | None = None

    @property
    def baskets(self) -> int:
        """N: over all segments, and for an estimate the sample's."""
        return self._data.transactions.groups.baskets

    @property
    def min_count(self) -> int:
        """The count threshold in force; with `by`, the lowest segment's."""
        return self._frequent.coded.transactions.groups.lowest_min_count

    @property
    def passes(self) -> list[Pass]:
        """Each pass over the data."""
        return list(self._frequent.run.passes)

    @property
    def details(self) -> dict[str, float]:
        """SON's chunks, batches and candidates; Toivonen's sample_size, lowered_threshold, border and rounds."""
        return dict(self._frequent.run.details)

    @property
    def statements(self) -> list[Statement]:
        """Every statement run so far, with its `step`, `sql` and `seconds`."""
        return self._data.ws.statements

    @property
    def notes(self) -> list[str]:
        """Anything else worth knowing, a sentence each."""
        return self._data.ws.notes

    @property
    def inputs(self) -> tuple[Path, ...]:
        """The files that were named."""
        return self._data.inputs.named

    def summary(self) -> str:
        """The baskets, the thresholds in force and the method, in words."""
        mined = summarize(self._data, self._frequent, self._support, self.estimate)
        return f"{mined}\n{self._compared.summary}" if self._compared else mined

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
        """The frequent itemsets, commonest first.

        Args:
            min_customers: Only those with this many customers. It needs `customer`.
            sort: A column to order by, highest first; or such as "length asc".

        The other arguments are those of `mine`.
        """
        selection = Selection.of(locals()).within(self._miner.asked)
        columns = self._columns(selection, None)
        return self._table("itemsets", itemset_rows(self._miner, selection), columns, selection)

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
        adjust: bool = False,
        within: str | Sequence[str] | None = None,
        significant: Fraction | None = None,
        test: str | None = None,
        measure: str | Iterable[str] | None = None,
        min_customers: int | None = None,
        sort: str | None = None,
        top: int | None = None,
        max_rules: int = MAX_RULES,
    ) -> Table:
        """The rules that hold, by leverage. Asking again with other settings does not mine again.

        Args:
            min_confidence: How often a rule must hold: 0.5 or "50%".
            min_lift: How many times likelier than usual it must make its consequent.
            max_consequent_length: The most items in a consequent, or "all".
            non_redundant: Drop a rule if a smaller antecedent does as well.
            adjust: Add `expected`, `adjusted_lift` and `extra`, which compare baskets of like size.
            within: As for `mine`. Given only here, it has the source read and mined again.
            significant: Only rules that are significant at this level, like for like, corrected for their number.
            test: "fisher" tests all baskets together, whatever their size.
            measure: More columns, such as "jaccard".
            min_customers: Only those with this many customers. It needs `customer`.
            sort: A column to order by, highest first; or such as "lift asc".
            max_rules: Refuse to find more rules.

        The other arguments are those of `mine`.
        """
        within = texts(within) or self._data.spec.within
        options, selection = RuleOptions.of(locals()), Selection.of(locals()).within(self._miner.asked)
        columns = self._columns(selection, options)
        if within != self._data.spec.within:
            return self._again(within)._rules(columns, selection, options)
        return self._rules(columns, selection, options)

    def findings(
        self,
        *,
        containing: object = None,
        antecedent: object = None,
        consequent: object = None,
        sort: str = "extra",
        top: int = TOP,
    ) -> Outcome:
        """What `fimsql.findings` gives for these baskets. It has its own thresholds, and is closed with the result.

        The arguments are those of `fimsql.findings`.
        """
        selection = replace(Selection.of(locals()).within(self._miner.asked), closed=False, maximal=False)
        self._data.ws.check_open()
        check_findings(selection, self._data.spec)
        if self.estimate:
            raise OptionError("Findings need exact counts, which `method=sample` does not give.")
        longest = min(MAX_LENGTH, self._miner.search.max_length or MAX_LENGTH)
        return find(self._data, selection, Search(max_length=longest))

    def report(
        self,
        path: str | os.PathLike[str],
        *,
        title: str | None = None,
        across: str | None = None,
        between: str | None = None,
        time: str | None = None,
        **rule_options: Any,
    ) -> str:
        """Write the findings and the rules as one HTML page that works offline, and say how many it holds.

        It needs the `report` extra.

        Args:
            path: Where to write; it ends in `.html`.
            title: The page's title. By default it names the source.
            across: As for `mine`. Given only here, it has the source read and mined again.
            between: As for `fimsql.compare`. It adds a section on what changed.
            time: As for `fimsql.next`. With `customer`, it adds a section on what comes next.
            rule_options: The arguments of `rules`.
        """
        from fimsql.output import report

        data, spec = self._data, self._data.spec
        path = report.destination(path, data.inputs.files())
        if time and not spec.customer:
            raise OptionError("To say what comes next, `time=` needs `customer=COL`.")
        if between and self.estimate:
            raise OptionError("`between=` needs exact counts, which `method=sample` does not give.")
        within, across = texts(rule_options.get("within")) or spec.within, across or spec.across
        if (within, across) != (spec.within, spec.across) and not self.estimate:
            crossing = Result(replace(data, spec=replace(spec, across=across)), self._miner, self._support, None)
            return crossing._again(within).report(path, title=title, between=between, time=time, **rule_options)

        asked = rule_options | {"sort": rule_options.get("sort") or ("leverage" if self.estimate else "extra")}
        rules = self.rules(**asked if self.estimate else asked | {"adjust": True})
        selection, options = Selection.of(asked).within(self._miner.asked), RuleOptions.of(asked)
        answers = {} if self.estimate else further_answers(data, self._support, between, time or spec.time)
        significant = findings = None
        if not self.estimate:
            derived = self._derived
            assert derived
            significant = described(derived.rules.frequent, derived.significant(ALPHA), None, RuleOptions(), False)
            named = {name: asked.get(name) for name in ("containing", "antecedent", "consequent")}
            findings = self.findings(**named, sort="value" if asked["sort"] == "value" else "extra", top=TOP)
        settings = {"min_confidence": options.min_confidence, "max_length": self._miner.search.max_length}
        asked = settings | asked | asdict(selection)
        scale = report.Scale(STRONG, MIN_ADJUSTED_LIFT)
        return report.write(report.Mined(self, data, rules, significant, findings, answers, scale, asked, title), path)

    def close(self) -> None:
        """Drop the work tables, and close the connection if fimsql opened it."""
        self._data.ws.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return "\n".join([self.summary(), *map(str, self.passes), *self.notes])

    def _rules(self, columns: list[str], selection: Selection, options: RuleOptions) -> Table:
        strata = self._data.strata if options.like_for_like else None
        self._compared = strata or self._compared
        derived = Derived.of(self._miner, selection, options, strata)
        rows, self._derived = derived.rows(self._data.labels, options), derived if strata else None
        if not (selection.min_customers or selection.top):
            note_busiest_segment(self._data, rows)
        if self.estimate:
            self._data.ws.note("The sample's promise is for supports alone, and not for confidence or lift.")
        return self._table("rules", rows, columns, selection)

    def _again(self, within: tuple[str, ...]) -> Result:
        """The same search, with other columns read for the strata."""
        data = read(self._data.ws, replace(self._data.spec, within=within), self._support)
        if data.transactions.groups.baskets != self.baskets:
            raise SourceError("The source gave other baskets when it was read again. Give `within=` to `mine`.")
        self._compared = data.strata
        return Result(data, replace(self._miner, vocabulary=data.vocabulary), self._support, None)

    def _columns(self, selection: Selection, options: RuleOptions | None) -> list[str]:
        self._data.ws.check_open()
        return check_showing(selection, options, self._miner.method, self._data.source.carried)

    def _table(self, kind: str, rows: Query, columns: list[str], selection: Selection) -> Table:
        data, rules = self._data, kind == "rules"
        sides = ["antecedent", "consequent"] if rules else ["itemset"]
        view = arrange(
            data.ws,
            rows,
            columns + [f"{side}_labels" for side in sides if data.labels],
            RULE_ORDER if rules else ITEMSET_ORDER,
            selection,
            data.transactions.groups.table,
            data.source.segments,
            self.estimate.epsilon if self.estimate else None,
            mirrored=rules,
        )
        if "customers" in columns:
            note_anonymous(data, view.rows, sides)
        return Table(data.ws, kind, view, data.inputs, data.transactions.empty)
