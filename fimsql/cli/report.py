"""`fimsql report`."""

from __future__ import annotations

import contextlib
import dataclasses
from pathlib import Path
from typing import Any

import fimsql
from fimsql.cli.console import progress, say, say_notes
from fimsql.cli.mining import RULE_GROUPS
from fimsql.cli.options import ACROSS, VERBOSE, Command, option, source_arguments, take, take_method
from fimsql.spec.methods import Sample
from fimsql.spec.selection import RuleOptions, Selection, check_showing


def _report(options: dict[str, Any]) -> None:
    """Write the findings and the rules as a web page that anyone can read, and that works offline."""
    from fimsql.output import report

    path = report.destination(options.pop("output"), [Path(options["source"])])
    verbose, title, method = options.pop("verbose", False), options.pop("title", None), take_method(options)
    further = take(options, "between", *["time"] * ("session_gap" not in options))
    asked = take(options, "min_customers", "sort", "top", *(each.name for each in dataclasses.fields(RuleOptions)))
    rules = RuleOptions.of({"adjust": not isinstance(method, Sample)} | options | asked)
    check_showing(Selection.of(asked), rules, method, options)
    source, keywords = source_arguments(options)
    with contextlib.ExitStack() as stack:
        with progress(verbose):
            found = stack.enter_context(fimsql.mine(source, method=method, **keywords))
            holds = found.report(path, title=title, **further, **asked)
        say(found.summary())
        lift = f", lift at least {rules.min_lift:g}" if rules.min_lift else ""
        say(f"Rules: confidence at least {rules.min_confidence:g}{lift}.")
        say_notes(found.notes)
        say(f"{holds} in {path}.")


report_command = Command(
    "report",
    _report,
    {
        **RULE_GROUPS,
        "Findings": [ACROSS],
        "Further sections": [
            option("--between", "COL_OR_SQL", "Say what changed between the two values of this."),
            option(
                "--time", "COL_OR_SQL", "With --customer: say what comes next, and how soon. Also for --session-gap."
            ),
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
