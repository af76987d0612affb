"""What comes next: an arrow from each item to the one that follows, as long as the wait."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from fimsql.output.display import distinct_names, printable
from fimsql.reporting.content import Content
from fimsql.spec.times import WAITS_IN_DAYS
from fimsql.spec.wording import counted


@dataclass(frozen=True)
class Arrow:
    first: str
    then: str
    wait: str
    #: As a share of the longest.
    length: float
    confidence: float
    by_chance: float
    customers: int


def build(content: Content) -> dict[str, Any] | None:
    if (outcome := content.mined.answers.get("next")) is None:
        return None
    rules = [dict(zip(outcome.columns, row, strict=True)) for row in outcome]
    rules = [rule for rule in rules if rule["adjusted_lift"] >= content.mined.scale.mild]
    sides = [
        [(rule[side][0], rule.get(f"{side}_labels", rule[side])[0]) for side in ("antecedent", "consequent")]
        for rule in rules
    ]
    # An antecedent is a list of itemsets, here of one item.
    sides = [[(first[0], label[0]), then] for (first, label), then in sides]
    names = distinct_names(pair for pairs in sides for pair in pairs)
    longest, dated = max((rule["median_wait"] for rule in rules), default=1), outcome.summary.endswith(WAITS_IN_DAYS)
    arrows = [
        Arrow(
            printable(names[str(first)]),
            printable(names[str(then)]),
            _in_words(rule["median_wait"]) if dated else f"{rule['median_wait']:,g}",
            rule["median_wait"] / (longest or 1),
            rule["confidence"],
            rule["expected"] / rule["antecedent_count"],
            rule["count"],
        )
        for rule, ((first, _), (then, _)) in zip(rules, sides, strict=True)
    ]
    return {"arrows": arrows, "summary": outcome.summary}


def _in_words(days: float) -> str:
    units = {"day": 1, "hour": 24, "minute": 24 * 60, "second": 24 * 3600}
    unit = next((name for name, in_a_day in units.items() if days * in_a_day >= 1.5), "second")
    return counted(round(days * units[unit]), unit)
