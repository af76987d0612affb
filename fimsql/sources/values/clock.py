"""A time of any type as a number that can be added to exactly."""

from __future__ import annotations

from dataclasses import dataclass

from fimsql.sources.columns import is_integer, is_moment, is_number
from fimsql.spec.errors import OptionError, SourceError
from fimsql.spec.times import Duration

_MICROSECONDS = 10**6


@dataclass(frozen=True)
class Clock:
    #: The user's name for the time, and its type.
    title: str
    kind: str

    def __post_init__(self) -> None:
        if self.kind == "TIME":
            raise SourceError(f"`time={self.title}` holds only times of day. Add the date, as in `time=day + hour`.")
        if not (self.dated or is_number(self.kind)):
            raise SourceError(f"`time={self.title}` holds {self.kind}, not dates, timestamps or numbers.")

    @property
    def dated(self) -> bool:
        return is_moment(self.kind)

    @property
    def ticks(self) -> str:
        """SQL over the column `time`: microseconds, or its own number. As a decimal, 0.1 + 0.2 is 0.3."""
        if self.dated:
            return "epoch_us(time)"
        return f"CAST(time AS {'BIGINT' if is_integer(self.kind) else 'DECIMAL(30, 9)'})"

    @property
    def ticks_per_unit(self) -> int:
        """Waits are told in days, or in a numeric time's own unit."""
        return 86_400 * _MICROSECONDS if self.dated else 1

    def ticks_in(self, duration: Duration) -> str:
        named = f"`{duration.option}={duration.written}`"
        if duration.in_seconds and not self.dated:
            raise OptionError(f"{named} has a unit, but {self.title} holds plain numbers. Give a number in its unit.")
        if self.dated and not duration.in_seconds and duration.amount:
            raise OptionError(f"{named} needs a unit, as {self.title} holds times. Write it like 30d, 12h, 30m or 45s.")
        return (
            str(round(duration.amount * _MICROSECONDS)) if self.dated else f"{round(duration.amount, 9).normalize():f}"
        )
