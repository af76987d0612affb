"""Numbers as people write them: with either decimal mark, thousands marks and currency signs."""

from __future__ import annotations

import re

from fimsql.sources.columns import Typed
from fimsql.sources.values.text_column import TextColumn, lossless
from fimsql.spec.errors import SourceError


class NotNumbers(SourceError):
    """A column holds something else."""


def exact_numbers(column: TextColumn, padded: bool = False, decimals: bool = False) -> Typed:
    """As integers where all are, so that long ones lose no digit. With `decimals`, nor do long fractions."""
    whole = lossless(column.ws, column.rows, column.present(), ("BIGINT", "HUGEINT"))
    if whole[1] != "VARCHAR":
        return whole
    long = decimals and column.example(f"regexp_matches({column.cell}, '(\\d\\D?){{16}}')")
    kind = "DECIMAL(38,18)" if long else "DOUBLE"
    return numbers(column, padded, kind), kind


def numbers(column: TextColumn, padded: bool = False, kind: str = "DOUBLE") -> str:
    """By the decimal mark with which every value is a number. With `padded`, 007 is one too."""
    ways = readings(column, padded, kind)
    misfits = column.misfits(ways)
    fitting = [reading for reading, misfit in zip(ways, misfits, strict=True) if misfit is None]
    if not fitting:
        if neither := column.misfits([f"coalesce({', '.join(ways)})"])[0]:
            remedy = "" if re.search("[1-9]", neither) else column.as_blank(neither)
            raise NotNumbers(f"{column.subject} holds {neither[:80]!r}, which is not a number.{remedy}")
        raise NotNumbers(f"{column.subject} holds both {misfits[0]!r} and {misfits[-1]!r}.")
    if len(fitting) == 2:
        example = column.example(" <> ".join(fitting))
        if example and ("," in example or column.table.semicolons):
            remedy = "Name the decimal mark: `decimal=.` or `decimal=,`." if column.table.file else "Convert it first."
            raise SourceError(f"{column.subject} holds {example!r}, which could be a fraction or thousands. {remedy}")
    return fitting[0]


def readings(column: TextColumn, padded: bool = False, kind: str = "DOUBLE") -> list[str]:
    """An expression for each decimal mark that it may have. Each is NULL where a value is no such number."""
    file = column.table.file
    marks = [file.decimal] if file and file.decimal else [".", ","]
    context = {"cell": column.cell, "padded": padded, "kind": kind}
    return [column.ws.expression("sources/values/number", decimal=mark, **context) for mark in marks]
