"""Dates and times as people write them."""

from __future__ import annotations

import datetime
import re
from dataclasses import dataclass

from fimsql.sources.columns import Typed
from fimsql.sources.values.text_column import TextColumn
from fimsql.spec.errors import SourceError

ZONED = "TIMESTAMP WITH TIME ZONE"
_DATE = re.compile(r"(\d{1,4}|[A-Za-z]{3,9})([-/. ])(\d\d?|[A-Za-z]{3,9})(?:\2|, )(\d{1,4})(?:$|[ T,])")
_COMPACT = re.compile(r"((?:19|20)\d\d)()([01]\d)([0-3]\d)(?:$|[ T])")
_ZONE = r":\d\d(?:\.\d+)? ?(Z|UTC|[-+]\d\d(?::?\d\d)?)$"
# A year of two digits that would be further off than this may well be a past one, as a birth's is.
_YEARS_AHEAD = 15
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_CLOCK = re.compile(r"\d\d?:\d\d(:\d\d(\.\d+)?)?( ?[AaPp][Mm])?")
_CLOCKS = ("%H:%M", "%H:%M:%S", "%H:%M:%S.%f", "%I:%M %p", "%I:%M:%S %p", "%I:%M%p")


@dataclass(frozen=True)
class Dates:
    column: TextColumn
    #: The day and the hour as they are written, whatever the zone.
    written: Typed
    #: "dmy", "mdy" or "ymd", where its dates could be taken otherwise.
    order: str | None

    def instants(self) -> Typed:
        """With the zones applied, if it has any."""
        column = self.column
        if not any(map(zone, column.sample)):
            return self.written
        sql = column.ws.expression("sources/values/instant", cell=column.cell, written=self.written[0], zone=_ZONE)
        if bare := column.misfits([sql])[0]:
            raise SourceError(f"{column.subject} has times with a zone, but also {bare!r}, which has none.")
        return sql, ZONED


def is_date(text: str, compact: bool = False) -> re.Match[str] | None:
    """With `compact`, 20240131 is one too."""
    match = _DATE.match(text) or (_COMPACT.match(text) if compact else None)
    return match if match and _plausible(*match.group(1, 3, 4)) else None


def zone(text: str) -> str | None:
    return match[1] if (match := re.search(_ZONE, text)) else None


def holds_dates(column: TextColumn, compact: bool = False) -> bool:
    return 2 * sum(bool(is_date(value, compact)) for value in column.sample) > len(column.sample)


def times(column: TextColumn) -> Typed | None:
    """As times of day, if that is what it holds."""
    if 2 * sum(bool(_CLOCK.fullmatch(value)) for value in column.sample) <= len(column.sample):
        return None
    clock = column.ws.expression("sources/values/date", cell=column.cell, formats=_CLOCKS, kind="TIME")
    return None if column.misfits([clock])[0] else (clock, "TIME")


def dates(column: TextColumn, order: str | None = None) -> Dates:
    """`order` is the one to take where the file's settings name none."""
    if not column.sample:
        return Dates(column, ("CAST(NULL AS DATE)", "DATE"), None)
    first = next(filter(None, (is_date(value, compact=True) for value in column.sample)), None)
    if not first:
        raise SourceError(
            f"{column.subject} holds {column.sample[0][:60]!r}, which is no date in a form that fimsql knows. "
            "Read it with strptime(), or compare it as text by casting it to VARCHAR."
        )
    file = column.table.file
    clocks = ["", *(gap + clock for gap in (" ", "T", ", ") for clock in _CLOCKS)]
    readings = {
        name: column.ws.expression(
            "sources/values/date",
            cell=column.cell,
            formats=[first[2].join(day) + clock for day in days for clock in clocks],
            kind="TIMESTAMP",
        )
        for name, days in _orders(first, (file and file.dates) or order).items()
    }
    # A format for four digits would take 24 for the year 24.
    misfits = column.misfits([f"nullif(year({reading}) < 1000, TRUE)" for reading in readings.values()])
    fitting = {name: readings[name] for name, misfit in zip(readings, misfits, strict=True) if misfit is None}
    if not fitting:
        odd = " and ".join(map(repr, dict.fromkeys(misfits)))
        remedy = "" if re.search("[1-9]", misfits[0] or "1") else column.as_blank(misfits[0] or "")
        beside = f"dates such as {first.string!r}, but also {odd}" if misfits[0] != first.string else odd
        raise SourceError(f"{column.subject} holds {beside}, which cannot be read as {' or '.join(readings)}.{remedy}")
    name = _only_order(column, fitting, dashes=first[2] == "-")
    stamp = fitting[name]
    short_year = len(first[1]) < 4 and len(first[4]) < 4
    if short_year and (far := column.example(f"year({stamp}) > {datetime.date.today().year + _YEARS_AHEAD}")):
        raise SourceError(f"{column.subject} holds {far!r}, whose century is in doubt. Read it with strptime().")
    day = f"CAST({stamp} AS DATE)"
    written = (stamp, "TIMESTAMP") if column.example(f"{stamp} <> {day}") else (day, "DATE")
    return Dates(column, written, name if len(first[1]) < 3 and first[3].isdigit() else None)


def _plausible(*parts: str) -> bool:
    """Whether three parts could be a day, a month and a year, in some order."""
    values = sorted(int(part) if part.isdigit() else 1 if part[:3].lower() in _MONTHS else 10**4 for part in parts)
    return values[0] <= 12 and values[1] <= 31 and values[2] < 10**4 and len(parts[0] + parts[2]) > 2


def _orders(date: re.Match[str], given: str | None) -> dict[str, list[tuple[str, str, str]]]:
    """The orders in which such a date may be meant, each with the formats of its three parts."""
    first, mark, second, last = date.groups()
    year = "%Y" if len(last) == 4 else "%y"
    months = ("%m",) if second.isdigit() and first.isdigit() else ("%b", "%B")
    orders = {
        "dmy": [("%d", month, year) for month in months],
        "mdy": [(month, day, year) for month in months for day in (("%d", "%d,") if first.isalpha() else ("%d",))],
        "ymd": [("%Y" if len(first) == 4 else "%y", month, "%d") for month in months],
    }
    if first.isalpha():
        names = ["mdy"]
    elif len(first) == 4 or (given == "ymd" and len(last) < 4):
        names = ["ymd"]
    elif second.isalpha():
        names = ["dmy"]
    elif given in ("dmy", "mdy"):
        names = [given]
    elif mark == ".":  # nobody writes the month first with points
        names = ["dmy"]
    else:
        names = ["dmy", "mdy", *["ymd"] * (len(first) == len(last) == 2)]
    return {name: orders[name] for name in names}


def _only_order(column: TextColumn, fitting: dict[str, str], dashes: bool) -> str:
    if "ymd" in fitting and len(fitting) > 1:
        # Days that are taken for years scatter the dates over decades.
        days = {name: f"date_diff('day', min({reading}), max({reading}))" for name, reading in fitting.items()}
        spans = column.ws.row("sources/select", source=column.rows, columns=days, where=None)
        if spans[-1] > min(spans[:-1]) or (spans[-1] == min(spans[:-1]) and not dashes):
            del fitting["ymd"]
    (name, reading), *others = fitting.items()
    if others and (example := column.example(" OR ".join(f"{reading} <> {other}" for _, other in others))):
        remedy = f"Add {' or '.join(f'`dates={name}`' for name in fitting)}." if column.table.file else ""
        raise SourceError(
            f"{column.subject} holds {example!r}, and no date there tells the day from the "
            f"{'year' if 'ymd' in fitting else 'month'}. {remedy or 'Write the year first, or use strptime().'}"
        )
    return name
