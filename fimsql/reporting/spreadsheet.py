"""The lines of the CSV file that the page offers. Its script only picks and orders them."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Iterable, Sequence

from fimsql.output.files import FORMULA
from fimsql.reporting.columns import Column
from fimsql.reporting.content import Content
from fimsql.reporting.patterns import Pattern
from fimsql.reporting.strength import WORDS


def header(content: Content, columns: Sequence[Column]) -> str:
    titles = [*content.mined.data.source.segments, "With", "Also", "Link", "Finding"]
    titles += [*(column.title for column in columns), "By chance", "The other way round"]
    titles += [f"{content.basket.capitalize()}s with no customer"] * ("customers" in content.mined.rules.columns)
    return _line([*titles, "Codes with", "Codes also"])


def line(pattern: Pattern, columns: Sequence[Column]) -> str:
    rule, sides = pattern.rule, (pattern.antecedent, pattern.consequent)
    return _line(
        [
            *pattern.segment.values.values(),
            *(" + ".join(item.name for item in side) for side in sides),
            WORDS[pattern.strength],
            "yes" if pattern.is_finding else "no",
            *(rule.get(column.key) for column in columns),
            pattern.by_chance,
            pattern.mirror and pattern.mirror["confidence"],
            *([rule["without_customer"]] if "customers" in rule else []),
            # As lists, so that a spreadsheet does not make a number of 007 or a date of 1-2.
            *(json.dumps([item.code for item in side], ensure_ascii=False) for side in sides),
        ]
    )


def _line(cells: Iterable[object]) -> str:
    """No cell is one that a spreadsheet would run as a formula."""
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerow(
        f"'{cell}" if isinstance(cell, str) and re.match(FORMULA, cell) else cell for cell in cells
    )
    return text.getvalue()
