"""Whole commands, start-up included; and the other interfaces beside the Python API."""

from __future__ import annotations

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

import fimsql
from benchmarks.contenders import attach
from benchmarks.timing import markdown, measure
from benchmarks.workloads import PUBLIC, ROOT, Workload

_WAYS, _LONGEST, _CAP = ("Python", "command line", "macro", "script", "one SELECT"), 4, 30
_MLXTEND_SCRIPT = """
import csv, sys
import pandas
from mlxtend.frequent_patterns import association_rules, fpgrowth
from mlxtend.preprocessing import TransactionEncoder

baskets = [[item.strip() for item in row] for row in csv.reader(open(sys.argv[1]))]
encoder = TransactionEncoder()
table = pandas.DataFrame(encoder.fit_transform(baskets), columns=encoder.columns_)
rules = association_rules(fpgrowth(table, 0.001, use_colnames=True), len(table), min_threshold=0.5 - 1e-12)
rules[rules.consequents.map(len) == 1].to_csv(sys.stdout, index=False)
"""


def groceries(rounds: int) -> str:
    path = str(PUBLIC / "groceries.csv")
    commands = {
        "fimsql": ["-m", "fimsql", "rules", path, "--layout=baskets", "--min-support=0.001", "--min-confidence=0.5"],
        "mlxtend": ["-c", _MLXTEND_SCRIPT, path],
    }
    seconds: dict[str, list[float]] = {name: [] for name in commands}
    rules = set()
    for _ in range(rounds):
        for name, arguments in commands.items():
            started = time.perf_counter()
            done = subprocess.run([sys.executable, *arguments], capture_output=True, check=True, cwd=ROOT)
            seconds[name].append(time.perf_counter() - started)
            rules.add(len(done.stdout.splitlines()) - 1)
    (found,) = rules
    ours, theirs = (median(seconds[name]) for name in commands)
    row = [f"{found:,}", f"{ours:.2f} s", f"{theirs:.2f} s", f"{ours / theirs:.2f}"]
    return markdown(["rules", "fimsql rules", "mlxtend script", "over mlxtend"], [row])


def prepare(way: str, database: str, count: int) -> Callable[[], int]:
    """Each way ends with the itemsets in a table, but for the command line, which writes Parquet."""
    connection, mine = attach(database), fimsql.mine
    options: dict[str, Any] = {"basket": "basket", "item": "item", "min_count": count, "max_length": _LONGEST}
    if way == "macro":
        connection.execute((ROOT / "fimsql.sql").read_text(encoding="utf-8")).fetchall()
        call = f"frequent_itemsets('sales', basket, item, min_count := {count}, max_length := {_LONGEST})"
        sql = f"CREATE TABLE result AS FROM {call}"
    elif way == "script":
        sql = fimsql.sql("itemsets", "sales", into="result", **options)
    elif way == "one SELECT":
        sql = f"CREATE TABLE result AS {fimsql.sql('itemsets', 'sales', as_='select', **options)}"

    def timed() -> int:
        with tempfile.TemporaryDirectory() as folder:
            result = "result"
            if way == "Python":
                mine("sales", connection=connection, **options).itemsets().save(result)
            elif way == "command line":
                flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
                words = ["itemsets", "sales", "--db", database, *flags, "-o", str(path := Path(folder, "a.parquet"))]
                subprocess.run([sys.executable, "-m", "fimsql", *words], check=True, capture_output=True)
                result = f"'{path}'"
            else:
                connection.execute(sql).fetchall()
            return int(connection.execute(f"SELECT count(*) FROM {result}").fetchall()[0][0])

    return timed


def interfaces() -> str:
    rows = []
    for load in (Workload("retail", 89), Workload("chess", 1918), Workload("shop_1m", 2000)):
        runs = [measure(f"{__name__}:prepare", way, str(load.database()), load.count, cap=_CAP) for way in _WAYS]
        (found,) = {run.found for run in runs if not run.failed}
        cells = [
            f"over {_CAP} s" if run.failed else f"{run.seconds:.2f} s ({run.seconds / runs[0].seconds:.1f})"
            for run in runs
        ]
        rows.append([f"{load.name}, {load.count:,}", f"{found:,}", *cells])
    return markdown(["data, count", "found", *_WAYS], rows)
