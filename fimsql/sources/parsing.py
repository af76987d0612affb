"""Numbers and dates from text. The first values suggest readings, and the whole column must bear one out."""

from __future__ import annotations

import re
from collections.abc import Sequence

from fimsql.db.workspace import Workspace
from fimsql.errors import SourceError
from fimsql.sources.table import Table

YES = ("true", "t", "yes", "y", "x", "✓", "✔", "wahr", "ja", "vrai", "oui", "verdadero", "si", "sí")
NO = ("false", "f", "no", "n", "falsch", "nein", "faux", "non", "falso")
#: Blanks, but only among numbers and dates. As items they are names.
MISSING = ("", "-", "?", "na", "n/a", "#n/a", "nan", "nat", "none", "null", "\\n")

_DATE = re.compile(r"(\d{1,4}|[A-Za-z]{3,9})([-/. ])(\d\d?|[A-Za-z]{3,9})(?:\2|, )(\d{1,4})(?:$|[ T,])")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_CLOCK = re.compile(r"\d\d?:\d\d(:\d\d(\.\d+)?)?( ?[AaPp][Mm])?")
_CLOCKS = ("%H:%M", "%H:%M:%S", "%H:%M:%S.%f", "%I:%M %p", "%I:%M:%S %p", "%I:%M%p")

#: An expression, and its type.
Typed = tuple[str, str]


def lossless(ws: Workspace, rows: object, cell: str, kinds: Sequence[str] = ("BIGINT",)) -> Typed:
    """The cell as a number if every value would be written back as it stands. So 007 keeps its column text."""
    for kind in kinds:
        if not ws.fetch("sources/lossy", rows=rows, cell=cell, kind=kind):
            return f"CAST({cell} AS {kind})", kind
    return cell, "VARCHAR"


def natural(ws: Workspace, table: Table, rows: object, cell: str, title: str) -> Typed:
    """The cell as the number, date or time that it looks like, else as text."""
    sample = [value for (value,) in ws.fetch("sources/first_values", rows=rows, cell=cell, missing=MISSING)]
    if not sample:
        table.doubts.append(f"The column {title} has no values.")
        return cell, "VARCHAR"
    dates = [match for match in map(_DATE.match, sample) if match and _plausible(*match.group(1, 3, 4))]
    if len(dates) * 2 > len(sample):
        return _dates(ws, table, rows, cell, title, dates)
    if all(map(_CLOCK.fullmatch, sample)):
        clock = ws.render("sources/date", cell=cell, formats=_CLOCKS, kind="TIME")
        return (clock, "TIME") if _misfits(ws, rows, cell, [clock]) == [None] else (cell, "VARCHAR")
    if not any(character.isdigit() for value in sample for character in value):
        return cell, "VARCHAR"
    try:
        return _numbers(ws, table, rows, cell, title)
    except NotNumbers as doubt:
        table.doubts.append(str(doubt))
        return cell, "VARCHAR"


def number(ws: Workspace, table: Table, rows: object, cell: str, title: str) -> str:
    """The cell as a DOUBLE, by the decimal mark with which every value is a number."""
    marks = [table.file.decimal] if table.file and table.file.decimal else [".", ","]
    readings = [ws.render("sources/number", cell=cell, decimal=mark) for mark in marks]
    misfits = _misfits(ws, rows, cell, readings)
    fitting = [reading for reading, misfit in zip(readings, misfits, strict=True) if misfit is None]
    if not fitting:
        neither = _misfits(ws, rows, cell, [f"coalesce({', '.join(readings)})"])[0]
        held = f"{neither!r}, which is not a number" if neither else f"both {misfits[0]!r} and {misfits[-1]!r}"
        raise NotNumbers(f"The column {title} holds {held}.")
    if len(fitting) == 2:
        example = _differing(ws, rows, cell, *readings)
        if example and ("," in example or table.semicolons):
            raise SourceError(
                f"The column {title} holds {example!r}, which could be a fraction or thousands. "
                "Name the decimal mark: `decimal=.` or `decimal=,`."
            )
    return fitting[0]


class NotNumbers(SourceError):
    """A column holds something else."""


def _numbers(ws: Workspace, table: Table, rows: object, cell: str, title: str) -> Typed:
    if (whole := lossless(ws, rows, cell))[1] == "BIGINT":
        return whole
    return number(ws, table, rows, cell, title), "DOUBLE"


def _plausible(*parts: str) -> bool:
    """Whether three parts could be a day, a month and a year, in some order."""
    values = sorted(int(part) if part.isdigit() else 1 if part[:3].lower() in _MONTHS else 10**4 for part in parts)
    return values[0] <= 12 and values[1] <= 31 and values[2] < 10**4 and len(parts[0] + parts[2]) > 2


def _dates(ws: Workspace, table: Table, rows: object, cell: str, title: str, dates: list[re.Match[str]]) -> Typed:
    first, mark, month, last = dates[0].groups()
    year = "%Y" if len(last) == 4 else "%y"
    if first.isalpha():
        orders = {"named": [(name, day, year) for name in ("%b", "%B") for day in ("%d", "%d,")]}
    elif len(first) == 4:
        orders = {"ymd": [("%Y", "%m", "%d")]}
    elif month.isalpha():
        orders = {"named": [("%d", "%b", year), ("%d", "%B", year)]}
    else:
        orders = {"dmy": [("%d", "%m", year)], "mdy": [("%m", "%d", year)]}
        if table.file and table.file.dates:
            orders = {table.file.dates: orders[table.file.dates]}
        elif mark == ".":  # nobody writes the month first with points
            del orders["mdy"]
    clocks = ["", *(gap + clock for gap in (" ", "T", ", ") for clock in _CLOCKS)]
    readings = {
        order: ws.render(
            "sources/date",
            cell=cell,
            formats=[mark.join(day) + clock for day in days for clock in clocks],
            kind="TIMESTAMP",
        )
        for order, days in orders.items()
    }
    misfits = dict(zip(readings, _misfits(ws, rows, cell, list(readings.values())), strict=True))
    fitting = [order for order in readings if misfits[order] is None]
    if not fitting:
        raise SourceError(
            f"The column {title} holds dates such as {dates[0].string!r}, but also "
            f"{' and '.join(map(repr, dict.fromkeys(misfits.values())))}, which cannot be read in the same way."
        )
    if len(fitting) == 2 and (example := _differing(ws, rows, cell, *readings.values())):
        raise SourceError(
            f"The column {title} holds {example!r}, and no date in it tells the day from the month. "
            "Add `dates=dmy` or `dates=mdy`."
        )
    if fitting[0] in ("dmy", "mdy"):
        table.date_order = fitting[0]
    stamp = readings[fitting[0]]
    if _differing(ws, rows, cell, stamp, f"CAST({stamp} AS DATE)"):
        return stamp, "TIMESTAMP"
    return f"CAST({stamp} AS DATE)", "DATE"


def _misfits(ws: Workspace, rows: object, cell: str, readings: list[str]) -> list[str | None]:
    return list(ws.row("sources/misfits", rows=rows, cell=cell, readings=readings, missing=MISSING))


def _differing(ws: Workspace, rows: object, cell: str, one: str, other: str) -> str | None:
    found = ws.fetch("sources/differing", rows=rows, cell=cell, one=one, other=other)
    return found[0][0] if found else None
