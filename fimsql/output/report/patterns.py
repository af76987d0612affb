"""The first rules of a table, each merged with its mirror image."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from fimsql.output.display import distinct_names, printable

# A pattern with fewer baskets or customers than these carries a warning.
FEW_BASKETS = 10
FEW_CUSTOMERS = 5
#: The least lift of each kind of link, with its style and its words.
STRENGTHS = (
    (2.0, "strong", "Strong link"),
    (1.2, "mild", "Mild link"),
    (0.8, "usual", "About as usual"),
    (0.0, "less", "Less than usual"),
)


@dataclass
class Pattern:
    #: The rule's row, by column.
    rule: Mapping[str, Any]
    antecedent: list[str]
    consequent: list[str]
    #: Its segment's place among those shown, and its own place in the segment.
    segment: int
    place: int
    baskets: int
    #: The row of the opposite rule, where that is among the rules too.
    mirror: Mapping[str, Any] | None = None

    @property
    def usual(self) -> float:
        return float(self.rule["consequent_count"] / self.baskets)

    @property
    def extra(self) -> int:
        """Leverage, in baskets."""
        return round(float(self.rule["leverage"] * self.baskets))

    @property
    def strength(self) -> tuple[str, str]:
        return next((style, words) for least, style, words in STRENGTHS if self.rule["lift"] >= least)

    @property
    def warning(self) -> str | None:
        customers = self.rule.get("customers")
        if customers and customers < FEW_CUSTOMERS:
            return f"Only {customers} customer{'s' * (customers != 1)}"
        return "Few baskets: may be chance" if self.rule["count"] < FEW_BASKETS else None


def segment_columns(columns: Sequence[str]) -> Sequence[str]:
    return columns[: columns.index("baskets")] if "baskets" in columns else ()


def merged(columns: Sequence[str], rows: Sequence[Sequence[Any]], baskets: int) -> tuple[list[Pattern], list[str]]:
    """The patterns, with the segments taking turns, and the segments' names. The earlier of two mirror images leads."""
    rules = [dict(zip(columns, row, strict=True)) for row in rows]
    names, by = _names(rules), segment_columns(columns)
    segments: dict[str, tuple[int, str]] = {}
    sizes: Counter[int] = Counter()
    patterns: dict[tuple[int, frozenset[tuple[str, ...]]], Pattern] = {}
    for rule in rules:
        name = ", ".join(f"{column}: {'(none)' if rule[column] is None else rule[column]}" for column in by)
        segment, _ = segments.setdefault(repr([rule[column] for column in by]), (len(segments), printable(name)))
        left, right = (tuple(map(str, rule[side])) for side in ("antecedent", "consequent"))
        key = segment, frozenset((left, right))
        if key in patterns:
            patterns[key].mirror = rule
            continue
        sides = [names[item] for item in left], [names[item] for item in right]
        patterns[key] = Pattern(rule, *sides, segment, sizes[segment], rule.get("baskets", baskets))
        sizes[segment] += 1
    in_turn = sorted(patterns.values(), key=lambda pattern: pattern.place)
    return in_turn, [name for _, name in segments.values()] if by else []


def percent(share: float) -> str:
    """In whole numbers, but never 0% for some or 100% for nearly all."""
    gap = 100 * min(share, 1 - share)
    return f"{100 * share:.{-math.floor(math.log10(gap)) if 0 < gap < 1 else 0}f}%"


def _names(rules: Sequence[Mapping[str, Any]]) -> dict[str, str]:
    names = distinct_names(
        pair
        for rule in rules
        for side in ("antecedent", "consequent")
        for pair in zip(rule[side], rule.get(f"{side}_labels", rule[side]), strict=True)
    )
    return {item: printable(name) for item, name in names.items()}
