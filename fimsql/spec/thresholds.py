"""The minimum support as the user gives it, and the fixed thresholds that a finding must meet."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from fimsql.spec.arguments import fraction, whole

#: A link that rests on fewer customers is no finding, and a report warns of it.
MIN_CUSTOMERS = 5
#: A weaker link is not worth acting on, however sure it is.
MIN_ADJUSTED_LIFT = 1.2


@dataclass(frozen=True)
class Support:
    """A minimum share of the baskets and a minimum count. An itemset is frequent if it meets both."""

    fraction: float | None = None
    count: int = 1

    @classmethod
    def given(cls, options: Mapping[str, Any]) -> Support | None:
        """From a call's `min_support` and `min_count`. None where the user gave neither."""
        share, count = options.get("min_support"), options.get("min_count")
        if share is None and count is None:
            return None
        return cls(
            None if share is None else fraction(share, "min_support"), 1 if count is None else whole(count, "min_count")
        )

    @classmethod
    def usual(cls, segmented: bool) -> Support:
        """The default: 1%, with a least count. In a small segment 1% is a basket or two, which would be chance."""
        return cls(0.01, 10 if segmented else 2)

    def and_also(self, other: Support) -> Support:
        return Support(max(self.fraction or 0, other.fraction or 0) or None, max(self.count, other.count))
