"""What each option and command costs beside plain rules, on a small shop and a large: from Parquet to Parquet."""

from __future__ import annotations

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import fimsql
from benchmarks.timing import cost, markdown, measure
from benchmarks.workloads import furnished

#: Each shop's baskets, and its threshold; and the one at which categories give about as many rules.
_SHOPS = ((100_000, 100, 4_400), (1_000_000, 500, 34_000))
_TREE = """
SELECT range AS item, 'c' || hash(range) % 1000 AS category, 'd' || hash(range) % 1000 % 20 AS department
FROM range(50001)"""
#: The function, its options, and for `mine` those of `rules`.
_FEATURES: dict[str, tuple[str, dict[str, Any], dict[str, Any]]] = {
    "rules": ("mine", {}, {}),
    "rules --value": ("mine", {"value": "price"}, {}),
    "rules --customer": ("mine", {"customer": "customer"}, {}),
    "rules --taxonomy": ("mine", {"taxonomy": _TREE}, {}),
    "rules --by": ("mine", {"by": "store"}, {}),
    "rules --labels": ("mine", {"labels": "SELECT range AS item, 'Item ' || range AS name FROM range(50001)"}, {}),
    "rules --closed": ("mine", {}, {"closed": True}),
    "rules --non-redundant": ("mine", {}, {"non_redundant": True}),
    "rules --max-consequent-length all": ("mine", {}, {"max_consequent_length": "all"}),
    "rules --significant": ("mine", {}, {"significant": 0.05}),
    "rules --significant --test fisher": ("mine", {}, {"significant": 0.05, "test": "fisher"}),
    "report": ("report", {}, {}),
    "score": ("score", {}, {}),
    "profile": ("profile", {}, {}),
}


def prepare(title: str, baskets: int, count: int, folder: str) -> Callable[[], int]:
    """The timed function gives the number of rows. `score` reads the plain rules, which come first."""
    (function, options, of_rules), reading = _FEATURES[title], furnished(baskets)
    command = getattr(fimsql, "mine" if function == "report" else function)
    if function == "score":
        options = {"rules": Path(folder, "rules.parquet")}
    elif function != "profile":
        options = options | {"min_support": count / baskets}

    def timed() -> int:
        found = command(**reading, **options)
        if function == "profile":
            return 0
        if function == "report":
            found.report(Path(folder, "report.html"))
            return 0
        table = found.rules(**of_rules) if function == "mine" else found
        table.write(Path(folder, f"{title}.parquet"))
        return len(table)

    return timed


def table() -> str:
    rows: dict[str, list[str]] = {title: [] for title in _FEATURES}
    for baskets, count, with_categories in _SHOPS:
        with tempfile.TemporaryDirectory() as folder:
            plain = None
            for title, cells in rows.items():
                least = with_categories if "taxonomy" in title else count
                run = measure(f"{__name__}:prepare", title, baskets, least, folder)
                print(title, baskets, run, file=sys.stderr)
                plain = plain or run
                ratios = f" ({run.seconds / plain.seconds:.1f}, {run.megabytes / plain.megabytes:.1f})"
                cells += [f"{run.found:,}" if run.found else "", cost([run]) + ratios * (run is not plain)]
    header = ["command", *(title for baskets, *_ in _SHOPS for title in ("rows", f"{baskets:,} baskets"))]
    return markdown(header, [[f"`{title}`", *cells] for title, cells in rows.items()])
