"""Thresholds as users write them, and what they come to in baskets."""

from __future__ import annotations

from dataclasses import dataclass

from fimsql.spec.arguments import Fraction, fraction, whole

#: A link that rests on fewer customers is no finding, and a report warns of it.
MIN_CUSTOMERS = 5


@dataclass(frozen=True)
class Support:
    """An itemset is frequent when it meets both."""

    fraction: float | None = None
    count: int = 1

    @classmethod
    def given(cls, min_support: Fraction | None, min_count: int | None) -> Support | None:
        """None where the user leaves the depth to a budget."""
        return None if min_support is None and min_count is None else cls.of(min_support, min_count)

    @classmethod
    def of(cls, min_support: Fraction | None, min_count: int | None, segmented: bool = False) -> Support:
        if min_support is None and min_count is None:
            return cls(0.01, 10 if segmented else 2)
        return cls(
            None if min_support is None else fraction(min_support, "min_support"),
            1 if min_count is None else whole(min_count, "min_count"),
        )
