"""What it costs to take mined rules out of the database, in each way."""

from __future__ import annotations

import importlib
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import fimsql
from benchmarks.contenders import attach
from benchmarks.timing import markdown
from benchmarks.workloads import Workload

_PAIR_RULES = (Workload("retail", 45), Workload("journey", 3))


def table(rounds: int) -> str:
    for package in ("pandas", "polars", "pyarrow"):
        importlib.import_module(package)
    columns: dict[str, dict[str, float]] = {}
    for load in _PAIR_RULES:
        shop = attach(str(load.database()))
        found = fimsql.mine("sales", basket="basket", item="item", connection=shop, min_count=load.count, max_length=2)
        with found, tempfile.TemporaryDirectory() as folder:
            rules = found.rules(0)
            ways: dict[str, Callable[[], object]] = {
                f"`.{name}()`": getattr(rules, name) for name in ("arrow", "df", "pl", "fetchall")
            }
            ways["`.save()`"] = partial(rules.save, "result", replace=True)
            for kind in ("parquet", "csv", "json", "jsonl", "spmf"):
                ways[kind] = partial(rules.write, Path(folder, "rules"), kind)
            columns[f"{len(rules):,} rules"] = {
                name: median(_seconds(way) for _ in range(rounds)) for name, way in ways.items()
            }
    rows = [
        [name, *(f"{times[name]:.2f} s ({times[name] / times['`.arrow()`']:.1f})" for times in columns.values())]
        for name in ways
    ]
    return markdown(["into", *columns], rows)


def _seconds(way: Callable[[], object]) -> float:
    started = time.perf_counter()
    rows = way()
    seconds = time.perf_counter() - started
    del rows  # freeing them is not counted
    return seconds
