"""Each command that chooses its own depth, beside the plain rules at that depth: from Parquet to Parquet."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

import fimsql
from benchmarks.timing import cost, markdown, measure
from benchmarks.workloads import JOURNEY, PUBLIC, furnished


def _data() -> dict[str, dict[str, Any]]:
    journey = {"source": str(PUBLIC / "journey_transactions.parquet"), **JOURNEY}
    return {
        "journey": journey | {"customer": "household_id", "between": "week > 26"},
        "shop_1m": furnished(10**6) | {"customer": "customer", "between": "late"},
    }


#: The function, the options that it takes from the data's, and its own.
_COMMANDS: dict[str, tuple[str, list[str], dict[str, Any]]] = {
    "findings": ("findings", [], {}),
    "compare --customer": ("compare", ["between", "customer"], {}),
    "substitutes": ("substitutes", ["customer"], {}),
    "recommend": ("recommend", [], {}),
    "recommend --per-item": ("recommend", [], {"per_item": True}),
    "recommend --customer": ("recommend", ["customer"], {}),
}


def prepare(function: str, options: dict[str, Any]) -> Callable[[], int]:
    """The timed function gives the depth that was searched: the last threshold that the summary names."""
    command = getattr(fimsql, function)

    def timed() -> int:
        with command(**options) as found, tempfile.TemporaryDirectory() as folder:
            (found.rules(0) if function == "mine" else found).write(Path(folder, "rows.parquet"))
            return (
                0
                if function == "mine"
                else int(re.findall(r"in at least ([\d,]+)", found.summary)[-1].replace(",", ""))
            )

    return timed


def table(rounds: int) -> str:
    rows = []
    for name, data in _data().items():
        reading = {key: data[key] for key in ("source", "basket", "item")}
        for title, (function, taken, own) in _COMMANDS.items():
            ours, plain = [], []
            for _ in range(rounds):
                ours.append(measure(f"{__name__}:prepare", function, reading | {key: data[key] for key in taken} | own))
                depth = {"min_count": ours[-1].found, "max_length": 3 if function == "findings" else 2}
                plain.append(measure(f"{__name__}:prepare", "mine", reading | depth))
            ratio = median(run.seconds for run in ours) / median(run.seconds for run in plain)
            rows.append([name, f"`{title}`", f"{ours[0].found:,}", cost(ours), cost(plain), f"{ratio:.1f}"])
    return markdown(["data", "command", "depth", "it takes", "`rules` take", "ratio"], rows)


def guards(rounds: int) -> str:
    """Each test with a time and a customer, beside the same with neither. `substitutes` always needs the customer."""
    journey = {"source": str(PUBLIC / "journey_transactions.parquet"), **JOURNEY}
    retail = {"source": str(PUBLIC / "online_retail.parquet"), "basket": "InvoiceNo", "item": "StockCode"}
    retail["label"] = "Description"
    journey |= {"labels": str(PUBLIC / "journey_products.parquet"), "label": "product_type"}
    rows = []
    for name, data, customer, time, count in (
        ("journey", journey, "household_id", "transaction_timestamp", 30),
        ("online_retail", retail, "CustomerID", "InvoiceDate", 120),
    ):
        questions: dict[str, dict[str, Any]] = {
            "findings": {},
            "rules": {"min_count": count, "max_length": 2, "significant": 0.05},
            "compare": {"between": f"month({time}) > 6"},
            "substitutes": {"customer": customer},
        }
        for function, own in questions.items():
            told = {"customer": customer, "time": time}
            turns = [
                [measure(f"{__name__}:prepare", function, data | own | more) for more in ({}, told)]
                for _ in range(rounds)
            ]
            plain, guarded = zip(*turns, strict=True)
            ratio = median(run.seconds for run in guarded) / median(run.seconds for run in plain)
            title = f"`{function}{' --significant' * (function == 'rules')}`"
            rows.append([name, title, cost(plain), cost(guarded), f"{ratio:.2f}"])
    return markdown(["data", "command", "without", "with both", "ratio"], rows)
