"""Divides the baskets into periods of time, such as weeks, so that a test compares only baskets of one period.

Two items that are launched together, or that share a season, would otherwise seem to be linked.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

from fimsql.baskets.transactions import Transactions
from fimsql.db.query import WorkTable
from fimsql.spec.errors import SourceError
from fimsql.spec.times import Clock

#: Periods should hold about 1,000 baskets. Shorter ones leave too few alike in size to compare with, so the shortest
#: unit of the calendar is taken whose periods have at least this many on average.
_BASKETS, _LEAST_BASKETS = 1_000, 750
#: Every period multiplies the strata, and so the work. This allows the days of a year.
MOST_PERIODS = 400
#: Data too small to have a period for each month of a year is also checked in periods of a tenth as many baskets.
_MONTHS, _SHORTER = 12, 10
#: The units of the calendar, the shortest first. Each has a function that is equal for the days of one period. Weeks
#: start on Monday.
_UNITS: dict[str, Callable[[date], object]] = {
    "day": lambda day: day,
    "week": lambda day: day.isocalendar()[:2],
    "half-month": lambda day: (day.year, day.month, day.day > 15),
    "month": lambda day: (day.year, day.month),
    "quarter": lambda day: (day.year, (day.month - 1) // 3),
    "half-year": lambda day: (day.year, day.month > 6),
    "year": lambda day: day.year,
}


@dataclass(frozen=True)
class Times:
    clock: Clock
    #: basket, group_id, ticks: the earliest time of each basket, or NULL if it has none.
    baskets: WorkTable
    #: The number of baskets that have none.
    blank: int

    @classmethod
    def of(cls, transactions: Transactions, clock: Clock) -> Times:
        ws = transactions.ws
        baskets = ws.make("baskets/periods:times", rows=transactions.own_rows, clock=clock)
        blank = int(ws.row("baskets/periods:blank", times=baskets)[0])
        if blank and blank == baskets.rows:
            raise SourceError(f"`time={clock.title}` is blank in every basket.")
        return cls(clock, baskets, blank)


@dataclass(frozen=True)
class Periods:
    #: basket, period: from 1 to `MOST_PERIODS` within each group, and 0 for the baskets that have no time.
    baskets: WorkTable
    #: Such as "53 weeks".
    name: str


def short_periods_of(transactions: Transactions, times: Times) -> Periods | None:
    """Shorter periods, for groups so small that their own would be longer than a month and could hide a season."""
    groups = transactions.groups
    small = groups.baskets < _MONTHS * _LEAST_BASKETS * groups.table.rows
    return periods_of(transactions, times, _SHORTER) if small else None


def periods_of(transactions: Transactions, times: Times, shorter: int = 1) -> Periods | None:
    """Give each basket a period, whose length suits the size of its group. None if no group has two periods."""
    ws = transactions.ws
    if transactions.groups.largest < 2 * _LEAST_BASKETS // shorter:
        return None
    if times.clock.dated:
        baskets, units = _by_calendar(transactions, times, _LEAST_BASKETS // shorter)
    else:
        baskets = ws.make("baskets/periods:equal", times=times.baskets, size=_BASKETS // shorter, most=MOST_PERIODS)
        units = ["equal part"]
    (most,) = ws.row("baskets/periods:most", periods=baskets)
    if (most or 0) < 2:
        return None
    if transactions.groups.table.rows > 1:
        return Periods(baskets, f"{' or '.join(f'{unit}s' for unit in units)}, by segment")
    return Periods(baskets, f"{most:,} {units[0]}s")


def _by_calendar(transactions: Transactions, times: Times, least: int) -> tuple[WorkTable, list[str]]:
    """The calendar is worked out here, for the days that occur, since every engine has its own idea of a week."""
    ws = transactions.ws
    dated = ws.query("baskets/periods:dated", times=times.baskets, ticks_per_day=times.clock.ticks_per_unit)
    days = sorted(int(day) for (day,) in ws.fetch("baskets/periods:days", dated=dated))
    dates = [date.fromordinal(min(max(day + date(1970, 1, 1).toordinal(), 1), date.max.toordinal())) for day in days]
    numbers = [_numbered([period_of(each) for each in dates]) for period_of in _UNITS.values()]
    columns = {"day_number": "BIGINT"} | {f"unit{at}": "BIGINT" for at in range(len(_UNITS))}
    shape = {"dated": dated, "calendar": ws.load("calendar", columns, list(zip(days, *numbers, strict=True)))}
    units = ws.make("baskets/periods:units", units=len(_UNITS), least=least, most=MOST_PERIODS, **shape)
    chosen = sorted(int(unit) for (unit,) in ws.fetch("baskets/periods:chosen", chosen=units))
    baskets = ws.make("baskets/periods:by_calendar", chosen=units, units=len(_UNITS), **shape)
    return baskets, [list(_UNITS)[unit] for unit in chosen]


def _numbered(keys: list[object]) -> list[int]:
    numbers = {key: at for at, key in enumerate(dict.fromkeys(keys))}
    return [numbers[key] for key in keys]
