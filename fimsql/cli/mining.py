"""`fimsql itemsets` and `fimsql rules`."""

from __future__ import annotations

import contextlib
import dataclasses
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import fimsql
from fimsql.cli import options as shared
from fimsql.cli.console import Destination, progress, say, say_notes
from fimsql.cli.options import Command, source_arguments, take, take_method
from fimsql.spec.selection import RuleOptions, Selection, check_showing

if TYPE_CHECKING:
    from fimsql import Result, Table


@contextlib.contextmanager
def mined(options: dict[str, Any], rules: bool) -> Iterator[tuple[Result, Table]]:
    """Check the options, mine, and give the result with its itemsets or rules."""
    verbose = options.pop("verbose", False)
    method = take_method(options)
    showing = take(options, "min_customers", "sort", "top")
    rule_options = take(options, *(each.name for each in dataclasses.fields(RuleOptions)))
    check_showing(Selection.of(showing), RuleOptions.of(options | rule_options) if rules else None, method, options)
    if not rules and list(showing) == ["top"]:
        options |= showing  # so that no threshold is needed
    source, keywords = source_arguments(options)
    with contextlib.ExitStack() as stack:
        with progress(verbose):
            found = stack.enter_context(fimsql.mine(source, method=method, **keywords))
            table = found.rules(**rule_options, **showing) if rules else found.itemsets(**showing)
        say(found.summary())
        if rules:
            thresholds = dataclasses.asdict(RuleOptions.of(rule_options))
            lift = f", lift at least {thresholds['min_lift']:g}" if thresholds["min_lift"] else ""
            say(f"Rules: confidence at least {thresholds['min_confidence']:g}{lift}.")
        say_notes(found.notes)
        yield found, table


def _itemsets(options: dict[str, Any]) -> None:
    """Find the sets of items that often share a basket."""
    _deliver(options, rules=False)


def _rules(options: dict[str, Any]) -> None:
    """Find rules: baskets with these items often have that one."""
    _deliver(options, rules=True)


def _deliver(options: dict[str, Any], rules: bool) -> None:
    destination, sort = Destination.take(options), options.get("sort")
    named = options.keys() & {"containing", "antecedent", "consequent"}
    with mined(options, rules) as (found, table):
        destination.deliver(table, sort)
        if rules and not len(table) and found.passes and found.passes[0].frequent:
            remedy = "`min_confidence=` or the filters"
            if not any(step.frequent for step in found.passes if step.length == 2):
                cause = "nothing is frequent with the items named" if named else "no two items are frequent together"
                remedy = f"`min_support=`: {cause}"
            elif named:
                remedy = "`min_support=`, `min_confidence=` or the filters: the items named may be too rare"
            say_notes([f"For some rules, ease {remedy}."])


RULE_GROUPS = {
    "Source": shared.SOURCE,
    "What is mined": shared.MINED,
    "Thresholds": shared.THRESHOLDS,
    "Rules": shared.RULES,
    "Like for like": shared.LIKE_FOR_LIKE,
    "What is shown": shared.SHOWN + shared.RULES_SHOWN,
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
