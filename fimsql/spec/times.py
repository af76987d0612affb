"""Reads lengths of time such as "30d", checks time formats, and converts a length to the unit of a time column.

Times are compared as exact numbers of *ticks*, such as microseconds, so that rounding never moves a gap past a limit.
"""

from __future__ import annotations

import datetime
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from fimsql.spec.arguments import whole
from fimsql.spec.errors import OptionError, SourceError
from fimsql.spec.layouts import DATE_ORDERS

_UNITS = {"w|weeks?": 604_800, "d|days?": 86_400, "h|hours?": 3_600, "m|min|minutes?": 60, "s|sec|seconds?": 1}
#: The units in which a length of time is shown, with their seconds.
_SHOWN = {"day": 86_400, "hour": 3_600, "minute": 60, "second": 1}
_LONGEST = 10**12
_DAY = 86_400
#: The formats of a time that is counted from 1970, each with how many of its units make a second.
EPOCHS = {"epoch_s": 1, "epoch_ms": 10**3, "epoch_us": 10**6, "epoch_ns": 10**9}


def check_time_format(text: object) -> None:
    if not isinstance(text, str) or not (text in EPOCHS or "%" in text):
        raise OptionError(f"`time_format={text}` is neither a format like %d/%m/%Y, nor one of {', '.join(EPOCHS)}.")


def date_order(time_format: str | None) -> str | None:
    """The order of the day, the month and the year in a format, as `dates=` names it."""
    order = "".join(re.findall(r"%-?([dmyY])", time_format or "")).lower()
    return order if order in DATE_ORDERS else None


@dataclass(frozen=True)
class Duration:
    option: str
    written: str
    amount: Decimal
    #: Whether the amount is in seconds. If not, it is in the unit of a time column that holds plain numbers.
    in_seconds: bool

    @classmethod
    def of(cls, value: object, option: str) -> Duration:
        """From "30d", "12h", "30m", "45s", a timedelta or a number."""
        text = f"{_seconds(value):f}s" if isinstance(value, datetime.timedelta) else str(value).strip()
        # A capital M could be meant for months.
        if match := re.fullmatch(r"(\d+\.?\d*(?:e[-+]?\d\d?)?|\.\d+) ?([a-z]*)", text if "M" in text else text.lower()):
            factors = [factor for unit, factor in _UNITS.items() if re.fullmatch(unit, match[2])]
            amount = Decimal(match[1]) * (factors or [1])[0]
            if (factors or not match[2]) and amount < (_LONGEST if factors else 10**18):
                return cls(option, text, amount, bool(factors))
        raise OptionError(
            f"`{option}={value}` is no length of time. Write it like 30d, 12h, 30m or 45s, or as a number."
        )

    @property
    def in_words(self) -> str:
        """The exact length, in the largest unit that it is a whole number of."""
        if not (self.in_seconds and self.amount):
            return f"{self.amount.normalize():,f}"
        unit = next((name for name, seconds in _SHOWN.items() if not self.amount % seconds), "second")
        return _with_unit(f"{(self.amount / _SHOWN[unit]).normalize():,f}", unit)

    @property
    def may_mean_months(self) -> bool:
        return self.written.endswith("m") and self.amount <= 24 * 60


def wait_in_words(days: float) -> str:
    """A wait, rounded, in the unit that a person would use: "2.7 seconds", "14 minutes" or "30 days"."""
    seconds = days * _DAY
    unit = next((name for name, length in _SHOWN.items() if seconds >= length), "second")
    amount = seconds / _SHOWN[unit]
    return _with_unit(f"{amount:,.0f}" if amount >= 10 else f"{Decimal(f'{amount:.2g}'):f}", unit)


def _with_unit(amount: str, unit: str) -> str:
    return f"{amount} {unit}{'s' * (amount != '1')}"


def _seconds(length: datetime.timedelta) -> Decimal:
    """The exact number of seconds, which `total_seconds` would round. A pandas Timedelta also has nanoseconds."""
    fraction = 1_000 * length.microseconds + getattr(length, "nanoseconds", 0)
    return _DAY * length.days + length.seconds + Decimal(fraction) / 10**9


@dataclass(frozen=True)
class TimeLimits:
    """The limits on the gaps within a sequence and on its whole span. A time equal to a limit meets it."""

    max_gap: Duration | None = None
    min_gap: Duration | None = None
    max_span: Duration | None = None
    #: The most events from one itemset to the next. An event with no item left in it is no step.
    max_steps: int | None = None

    @classmethod
    def of(cls, arguments: Mapping[str, Any]) -> TimeLimits:
        """From a call's keywords."""
        names = [name for name in ("max_gap", "min_gap", "max_span") if arguments.get(name) is not None]
        steps = None if arguments.get("max_steps") is None else whole(arguments["max_steps"], "max_steps")
        limits = cls(max_steps=steps, **{name: Duration.of(arguments[name], name) for name in names})
        least = limits.min_gap
        for most in limits.given:
            if least and most.in_seconds == least.in_seconds and most.amount < least.amount:
                raise OptionError(f"`min_gap={least.written}` is longer than `{most.option}={most.written}`.")
        return limits

    @property
    def given(self) -> list[Duration]:
        return [limit for limit in (self.max_gap, self.min_gap, self.max_span) if limit]

    @property
    def keeps_close(self) -> bool:
        """Whether neighbouring itemsets must be near. Dropping an inner item can then make a sequence rarer."""
        return bool(self.max_gap or self.max_steps)

    @property
    def sentence(self) -> str:
        """The limits in words, or the empty string if there are none."""
        words = {"max_gap": "gaps of at most", "min_gap": "gaps of at least", "max_span": "a span of at most"}
        parts = [f"{words[limit.option]} {limit.in_words}" for limit in self.given]
        if self.max_steps == 1:
            parts.append("each step directly after the last")
        elif self.max_steps:
            parts.append(f"at most {self.max_steps:,} steps from one itemset to the next")
        return f"With {' and '.join(parts)}." * bool(parts)


@dataclass(frozen=True)
class Clock:
    """Turns a time column of any type into ticks: numbers that can be added and compared exactly."""

    #: The user's name for the time.
    title: str
    #: SQL over the column `time`, which gives an integer or a decimal. In those, 0.1 + 0.2 is 0.3.
    ticks: str
    #: The ticks in a second, or None for plain numbers.
    per_second: int | None
    whole_ticks: bool = True
    #: Whether every time is a midnight.
    whole_days: bool = False
    #: Whether no row has a time at all.
    empty: bool = False
    #: Whether a time is a place in a path; and whether, beyond that, every place has exactly one row.
    places: bool = False
    one_by_one: bool = False

    @property
    def dated(self) -> bool:
        return self.per_second is not None

    @property
    def ticks_per_unit(self) -> int:
        """The ticks in the unit in which waits are reported: a day, or a numeric time's own unit."""
        return _DAY * self.per_second if self.per_second else 1

    def ticks_in(self, duration: Duration) -> str:
        """SQL for the duration in ticks. Refuses a duration whose unit does not suit the column."""
        named, amount = f"`{duration.option}={duration.written}`", duration.amount
        if duration.in_seconds and not self.dated:
            if self.places:
                raise OptionError(f"{named} has a unit, but paths have no times. Use `max_steps=`, or a plain number.")
            if self.empty:
                raise SourceError(f"There are no rows with a time in {self.title}, so {named} cannot be applied.")
            raise OptionError(
                f"{named} has a unit, but {self.title} holds plain numbers. Give a number in its unit; "
                "or say what they count, as in `time_format=epoch_s` or `time_format=epoch_ms`."
            )
        if self.dated and not duration.in_seconds and amount:
            raise OptionError(f"{named} needs a unit, as {self.title} holds times. Write it like 30d, 12h, 30m or 45s.")
        if self.whole_days and 0 < amount < _DAY and (duration.option.startswith("max") or duration.may_mean_months):
            months = " The unit m is minutes: write three months as 90d." * duration.may_mean_months
            raise OptionError(
                f"{named} is under a day, but {self.title} holds whole days. Write it in days, or as 0 for the same "
                f"day.{months}"
            )
        ticks = amount * (self.per_second or 1)
        if self.whole_ticks:
            ticks = Decimal(math.ceil(ticks) if duration.option == "min_gap" else math.floor(ticks))
        # Some engines take a literal with a point, or a very long one, for a float.
        return f"{ticks:f}" if self.whole_ticks and ticks < 2**62 else f"CAST('{ticks:.9f}' AS DECIMAL(32, 9))"


#: For the summary of a table with waits, since the screen shows them in other units too.
WAITS_IN_DAYS = "In files and frames, median_wait is in days."
