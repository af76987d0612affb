"""What the report is given, and what its sections are built from."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from fimsql.api.result import Result
from fimsql.baskets.dataset import Dataset
from fimsql.output.table import Table
from fimsql.reporting import rows
from fimsql.reporting.items import Item, items_of
from fimsql.reporting.patterns import Pattern, merged, ordered
from fimsql.reporting.segments import Segment, segments_of
from fimsql.reporting.strength import Scale
from fimsql.reporting.wording import ranges_in_words
from fimsql.spec.selection import sort_key


@dataclass(frozen=True)
class Mined:
    result: Result
    data: Dataset
    rules: Table
    #: The rules that are significant like for like, and the findings. An estimate has neither.
    significant: Table | None
    findings: Table | None
    #: To the further questions, by the name of their command.
    answers: Mapping[str, Table]
    scale: Scale
    #: What the rules were asked with, by keyword. There is always a `sort`.
    asked: Mapping[str, Any]
    title: str | None


@dataclass(frozen=True)
class Content:
    mined: Mined
    segments: list[Segment]
    items: dict[str, Item]
    all_items_known: bool
    #: The findings and the rules, in the order that was asked for.
    patterns: list[Pattern]
    rules_shown: int

    @classmethod
    def of(cls, mined: Mined) -> Content:
        data = mined.data
        segments = segments_of(data, mined.rules)
        every = rows.numbered(data, mined.rules, segments)
        best = rows.best_of_each_item(data, every)
        shown = rows.shown(data, every, best)
        rules, findings = rows.fetch(data, mined.rules, shown), []
        if mined.significant is not None:
            rules = rows.tested(data, rules, shown, mined.significant._view.rows)
        if mined.findings:
            findings = rows.fetch(data, mined.findings, rows.numbered(data, mined.findings, segments))
        items, known = items_of(data, findings + rules, best)
        patterns = merged(findings, rules, items, segments, mined.scale)
        return cls(mined, segments, items, known, ordered(patterns, *sort_key(mined.asked["sort"])), len(rules))

    @property
    def findings(self) -> list[Pattern]:
        return [pattern for pattern in self.patterns if pattern.is_finding]

    @property
    def sort(self) -> tuple[str, bool]:
        """The column that the patterns are in order of, and whether it falls. An estimate adjusts nothing."""
        column, falling = sort_key(self.mined.asked["sort"])
        same = {"lift": "adjusted_lift", "leverage": "extra"} if self.mined.result.estimate else {}
        return same.get(column, column), falling

    @property
    def segmented(self) -> bool:
        return bool(self.mined.data.source.segments)

    @property
    def of_attributes(self) -> bool:
        """Whether the data is a table of records, to which a shop's words do not apply."""
        return bool(self.mined.data.source.attributes)

    @property
    def basket(self) -> str:
        """What the page calls one."""
        return "row" if self.of_attributes else "basket"

    def reworded(self, sentence: str) -> str:
        """A sentence of a summary, in the page's words."""
        return ranges_in_words(sentence).replace(" basket", " row") if self.of_attributes else sentence
