"""The columns of figures in the table of patterns."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from fimsql.output.display import cell
from fimsql.reporting.content import Content
from fimsql.reporting.wording import money, percent
from fimsql.spec.measures import MEASURES, OPTIONAL_MEASURES


@dataclass(frozen=True)
class Column:
    #: Its name in the table of rules.
    key: str
    title: str
    text: Callable[[float], str]
    meaning: str = ""


def columns_of(content: Content) -> list[Column]:
    """Four that are always there, those that options add, and the one that the rules are sorted by."""
    mined, baskets = content.mined, f"{content.basket}s"
    lift = "lift" if mined.result.estimate else "adjusted lift"
    always = [
        Column(
            "confidence",
            "How often",
            percent,
            f"Of the {baskets} with the items on the left, the share that also have those on the right. "
            "Analysts call it confidence.",
        ),
        Column(
            "adjusted_lift",
            "Times expected",
            mined.scale.figure,
            f"“How often” divided by what chance would give. At 1 there is no link. Analysts call it {lift}.",
        ),
        Column("count", baskets.capitalize(), "{:,}".format, f"The {baskets} that hold the whole pattern."),
        Column("extra", f"Extra {baskets}", _signed, "How many more those are than chance would give."),
    ]
    added = [
        Column(
            "value",
            "Value",
            money,
            f"The sum of {mined.data.spec.value} for all of the pattern's items, in the {baskets} that hold them all. "
            "It is what they came to together, and not what a change would gain.",
        ),
        Column("customers", "Customers", "{:,}".format, f"The different known customers behind those {baskets}."),
        Column(
            "p_value",
            "p-value",
            partial(cell, "p_value"),
            "How easily chance alone gives a link like this. Smaller is surer.",
        ),
        *map(_plain, OPTIONAL_MEASURES),
    ]
    columns = always + [column for column in added if column.key in mined.rules.columns]
    sort, _ = content.sort
    said = {column.key for column in columns}
    return columns + [_plain(sort)] * (sort in {*MEASURES, "expected", "antecedent_count", "consequent_count"} - said)


def _plain(key: str) -> Column:
    return Column(key, key.replace("_", " ").capitalize(), partial(cell, key))


def _signed(number: float) -> str:
    return f"{round(number):+,}" if round(number) else "0"
