"""`fimsql report`."""

from __future__ import annotations

import inspect
from pathlib import Path
from typing import Any

import fimsql
from fimsql.cli.console import say
from fimsql.cli.mining import RULE_GROUPS, mined
from fimsql.cli.options import VERBOSE, Command, option
from fimsql.output.display import footer

# The other settings that the page lists. None names a source or a database, as those can hold a password.
_LISTED = ("basket", "item", "where", "by", "level", "exclude", "ignore_case", "max_length", "value", "customer")


def _report(options: dict[str, Any]) -> None:
    """Write the rules as a web page that anyone can read, and that works offline."""
    from fimsql.output import report

    path = report.destination(options.pop("output"), [Path(options["source"])])
    asked = {name: options[name] for name in inspect.signature(fimsql.Result.rules).parameters if name in options}
    listed = {name: options[name] for name in _LISTED if name in options}
    with mined(options, rules=True) as (found, rules):
        shown = report.write(found, rules, path, asked, listed)
        say(f"{footer(shown, len(rules), rules.kind)} in {path}.")


report_command = Command(
    "report",
    _report,
    {**RULE_GROUPS, "Output": [option("-o --output", "FILE", "The page to write: NAME.html.", required=True), VERBOSE]},
    [
        "fimsql report orders.csv --basket order_id --item product -o report.html",
        "fimsql report orders.csv --basket order_id --item sku --label name --value amount --by store -o stores.html",
    ],
)
