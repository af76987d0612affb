"""`fimsql itemsets` and `fimsql rules`."""

from __future__ import annotations

from typing import Any

import fimsql
from fimsql.cli import options as shared
from fimsql.cli.console import run
from fimsql.cli.options import Command, take_method


def _itemsets(options: dict[str, Any]) -> None:
    """Find the sets of items that often share a basket."""
    options["method"] = take_method(options)
    run(fimsql.itemsets, options)


def _rules(options: dict[str, Any]) -> None:
    """Find rules: baskets with these items often have that one."""
    options["method"] = take_method(options)
    run(fimsql.rules, options)


RULE_GROUPS = {
    "Source": shared.SOURCE,
    "What is mined": shared.MINED,
    "Thresholds": shared.THRESHOLDS,
    "Rules": shared.RULES,
    "Like for like": shared.LIKE_FOR_LIKE,
    "What is shown": [*shared.SHOWN, *shared.RULES_SHOWN, shared.ACROSS],
    "Names, money and people": shared.BEHIND,
    "How": shared.HOW,
    "Limits": shared.RULE_LIMITS,
}

itemsets_command = Command(
    "itemsets",
    _itemsets,
    {title: options for title, options in RULE_GROUPS.items() if title not in ("Rules", "Like for like")}
    | {"What is shown": shared.SHOWN, "Limits": shared.LIMITS, "Output": shared.OUTPUT},
    [
        "fimsql itemsets orders.csv --basket order_id --item product --top 20",
        "fimsql itemsets baskets.csv --layout baskets --min-support 0.5% --closed",
        "fimsql itemsets sales --db shop.duckdb --basket order_id --item sku --into sales_itemsets",
    ],
)

rules_command = Command(
    "rules",
    _rules,
    {**RULE_GROUPS, "Output": shared.OUTPUT},
    [
        "fimsql rules orders.csv --basket order_id --item product --min-confidence 0.5",
        "fimsql rules orders.parquet --basket order_id --item product --by store --top 5 -o rules.csv",
        "fimsql rules passengers.csv --layout attributes --bin Age=6,18,60 --consequent Survived",
    ],
)
