"""Divides the baskets into periods of time, such as weeks, so that a test compares only baskets of one period.

Two items that are launched together, or that share a season, would otherwise seem to be linked.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

from fimsql.baskets.transactions import Transactions
from fimsql.db.query import WorkTable
from fimsql.spec.times import Clock

#: Periods should hold about 1,000 baskets. Shorter ones leave too few alike in size to compare with, so the shortest
#: unit of the calendar is taken whose periods have at least this many on average.
_BASKETS, _LEAST_BASKETS = 1_000, 750
#: Every period multiplies the strata, and so the work. This allows the days of a year.
MOST_PERIODS = 400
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

    @classmethod
    def of(cls, transactions: Transactions, clock: Clock) -> Times:
        return cls(clock, transactions.ws.make("baskets/periods:times", rows=transactions.own_rows, clock=clock))


@dataclass(frozen=True)
class Periods:
    #: basket, period: from 1 to `MOST_PERIODS` within each group, and 0 for the baskets that have no time.
    baskets: WorkTable
    #: Such as "53 weeks".
    name: str


def periods_of(transactions: Transactions, times: Times) -> Periods | None:
    """Give each basket a period, whose length suits the size of its group. None if no group has two periods."""
    ws = transactions.ws
    if transactions.groups.largest < 2 * _LEAST_BASKETS:
        return None
    if times.clock.dated:
        baskets, units = _by_calendar(transactions, times)
    else:
        baskets = ws.make("baskets/periods:equal", times=times.baskets, size=_BASKETS, most=MOST_PERIODS)
        units = ["equal part"]
    (most,) = ws.row("baskets/periods:most", periods=baskets)
    if (most or 0) < 2:
        return None
    if transactions.groups.table.rows > 1:
        return Periods(baskets, f"{' or '.join(f'{unit}s' for unit in units)}, by segment")
    return Periods(baskets, f"{most:,} {units[0]}s")


def _by_calendar(transactions: Transactions, times: Times) -> tuple[WorkTable, list[str]]:
    """The calendar is worked out here, for the days that occur, since every engine has its own idea of a week."""
    ws = transactions.ws
    dated = ws.query("baskets/periods:dated", times=times.baskets, ticks_per_day=times.clock.ticks_per_unit)
    days = sorted(int(day) for (day,) in ws.fetch("baskets/periods:days", dated=dated))
    dates = [date.fromordinal(min(max(day + date(1970, 1, 1).toordinal(), 1), date.max.toordinal())) for day in days]
    numbers = [_numbered([period_of(each) for each in dates]) for period_of in _UNITS.values()]
    columns = {"day_number": "BIGINT"} | {f"unit{at}": "BIGINT" for at in range(len(_UNITS))}
    shape = {"dated": dated, "calendar": ws.load("calendar", columns, list(zip(days, *numbers, strict=True)))}
    units = ws.make("baskets/periods:units", units=len(_UNITS), least=_LEAST_BASKETS, most=MOST_PERIODS, **shape)
    chosen = sorted(int(unit) for (unit,) in ws.fetch("baskets/periods:chosen", chosen=units))
    baskets = ws.make("baskets/periods:by_calendar", chosen=units, units=len(_UNITS), **shape)
    return baskets, [list(_UNITS)[unit] for unit in chosen]


def _numbered(keys: list[object]) -> list[int]:
    numbers = {key: at for at, key in enumerate(dict.fromkeys(keys))}
    return [numbers[key] for key in keys]
