"""`fimsql report`."""

from __future__ import annotations

from typing import Any

import fimsql
from fimsql.cli.console import progress, say, say_notes
from fimsql.cli.mining import RULE_GROUPS
from fimsql.cli.options import VERBOSE, Command, option, source_arguments, take_method
from fimsql.spec.wording import as_flags


def _report(options: dict[str, Any]) -> None:
    """Write the findings and the rules as a web page that anyone can read, and that works offline."""
    path, verbose = options.pop("output"), options.pop("verbose", False)
    options["method"] = take_method(options)
    source, keywords = source_arguments(options)
    with progress(verbose):
        report = fimsql.report(source, path, **keywords)
    say(as_flags(report.summary))
    say_notes(report.notes)
    say(f"{report} in {path}.")


report_command = Command(
    "report",
    _report,
    {
        **RULE_GROUPS,
        "Further sections (--time with --customer adds what comes next)": [
            option("--between", "COL_OR_SQL", "Say what changed between the two values of this."),
        ],
        "Output": [
            option("-o --output", "FILE", "The page to write: NAME.html.", required=True),
            option("--title", "TEXT", "The page's title. By default it names the source."),
            VERBOSE,
        ],
    },
    [
        "fimsql report orders.csv --basket order_id --item product -o report.html",
        "fimsql report orders.csv --basket order_id --item sku --label name --value amount --by store -o stores.html",
    ],
)
