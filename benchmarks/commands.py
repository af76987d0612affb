"""Whole commands, start-up included; and the DuckDB macro beside the Python API."""

from __future__ import annotations

import subprocess
import sys
import time
from collections.abc import Callable
from statistics import median

from benchmarks.timing import markdown, measure
from benchmarks.workloads import PUBLIC, ROOT, Workload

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


def prepare_macro(database: str, count: int) -> Callable[[], int]:
    from benchmarks.contenders import attach

    connection = attach(database)
    connection.execute((ROOT / "fimsql.sql").read_text(encoding="utf-8")).fetchall()
    mine = f"CREATE TABLE result AS FROM frequent_itemsets('sales', basket, item, min_count := {count})"
    return lambda: int(connection.execute(mine).fetchall()[0][0])


def macro(rounds: int) -> str:
    retail = Workload("retail", 89)
    database = str(retail.database())
    pairs = [
        (
            measure("benchmarks.commands:prepare_macro", database, retail.count),
            measure("benchmarks.contenders:prepare", "fimsql", database, "itemsets", retail.count, 0, ""),
        )
        for _ in range(rounds)
    ]
    (found,) = {run.found for pair in pairs for run in pair}
    by_macro, by_api = (median(run.seconds for run in runs) for runs in zip(*pairs, strict=True))
    row = [f"{found:,}", f"{by_macro:.2f} s", f"{by_api:.2f} s", f"{by_macro / by_api:.2f}"]
    return markdown(["itemsets", "macro", "Python API", "over the API"], [row])
