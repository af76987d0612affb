"""Lengths of time, as users write them."""

from __future__ import annotations

import datetime
import re
from collections.abc import Mapping
from dataclasses import dataclass, fields
from decimal import Decimal
from typing import Any

from fimsql.spec.errors import OptionError

_UNITS = {"w|weeks?": 604_800, "d|days?": 86_400, "h|hours?": 3_600, "m|min|minutes?": 60, "s|sec|seconds?": 1}
_LONGEST = 10**12


@dataclass(frozen=True)
class Duration:
    option: str
    written: str
    amount: Decimal
    #: The amount is in seconds, and not in the unit of a numeric time.
    in_seconds: bool

    @classmethod
    def of(cls, value: object, option: str) -> Duration:
        """From "30d", "12h", "30m", "45s", a timedelta or a number."""
        text = f"{value.total_seconds():f}s" if isinstance(value, datetime.timedelta) else str(value).strip()
        # A capital M could be meant for months.
        if match := re.fullmatch(r"(\d+\.?\d*(?:e[-+]?\d\d?)?|\.\d+) ?([a-z]*)", text if "M" in text else text.lower()):
            factors = [factor for unit, factor in _UNITS.items() if re.fullmatch(unit, match[2])]
            amount = Decimal(match[1]) * (factors or [1])[0]
            if (factors or not match[2]) and amount < (_LONGEST if factors else 10**18):
                return cls(option, text, amount, bool(factors))
        raise OptionError(
            f"`{option}={value}` is no length of time. Write it like 30d, 12h, 30m or 45s, or as a number."
        )


@dataclass(frozen=True)
class TimeLimits:
    """On a sequence, each inclusive."""

    max_gap: Duration | None = None
    min_gap: Duration | None = None
    max_span: Duration | None = None

    @classmethod
    def of(cls, arguments: Mapping[str, Any]) -> TimeLimits:
        """From a call's keywords."""
        given = {each.name: arguments[each.name] for each in fields(cls) if arguments.get(each.name) is not None}
        limits = cls(**{name: Duration.of(value, name) for name, value in given.items()})
        least = limits.min_gap
        for most in limits.given:
            if least and most.in_seconds == least.in_seconds and most.amount < least.amount:
                raise OptionError(f"`min_gap={least.written}` is longer than `{most.option}={most.written}`.")
        return limits

    @property
    def given(self) -> list[Duration]:
        return [limit for limit in (self.max_gap, self.min_gap, self.max_span) if limit]


#: How a summary says that waits are in days, which a report goes by.
WAITS_IN_DAYS = "Waits are in days."
