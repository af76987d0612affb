"""Each miner's way from the table `sales` to its answer. One run is one process: see `timing.measure`.

A contender does its imports, and returns the function that is timed. That gives the number of rows found.
"""

from __future__ import annotations

import importlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import duckdb

Timed = Callable[[], int]
_FREQUENT = "(SELECT item FROM sales GROUP BY item HAVING count(*) >= {count})"


@dataclass(frozen=True)
class Job:
    connection: duckdb.DuckDBPyConnection
    #: itemsets, closed, maximal, rules (from the table, with one-item consequents), derive (rules from itemsets), or
    #: pairs (their rules, into pandas).
    task: str
    count: int
    confidence: float
    variant: str

    def value(self, select: str) -> Any:
        return self.connection.execute(select).fetchall()[0][0]

    def support(self, baskets: int) -> float:
        """A fraction that any rounding turns back into the count."""
        return (self.count - 0.5) / baskets

    def lists(self, filtered: bool) -> list[list[Any]]:
        where = f"WHERE item IN {_FREQUENT.format(count=self.count)}" if filtered else ""
        return [
            row[0]
            for row in self.connection.execute(f"SELECT list(item) FROM sales {where} GROUP BY basket").fetchall()
        ]

    def coded(self) -> tuple[Any, Any, int]:
        """The distinct rows of frequent items, as arrays of baskets and items from 0, and the number of baskets."""
        import numpy

        columns = self.connection.execute(f"""
            SELECT DISTINCT b.code AS basket, i.code AS item
            FROM sales
            JOIN (SELECT item, CAST(row_number() OVER () - 1 AS INTEGER) AS code FROM {_FREQUENT.format(count=self.count)}) AS i USING (item)
            JOIN (SELECT basket, row_number() OVER () - 1 AS code FROM (SELECT DISTINCT basket FROM sales)) AS b USING (basket)
        """).fetchnumpy()  # noqa: E501
        baskets, items = numpy.asarray(columns["basket"]), numpy.asarray(columns["item"])
        return baskets, items, int(baskets.max()) + 1


def fimsql(job: Job) -> Timed:
    from fimsql import Table, mine

    def mined() -> Any:
        only: dict[str, Any] = {kind: job.task == kind for kind in ("closed", "maximal")}
        only["max_length"] = 2 if job.task == "pairs" else None
        return mine("sales", basket="basket", item="item", connection=job.connection, min_count=job.count, **only)

    def saved(table: Table) -> int:
        table.save("result")
        return int(job.value("SELECT count(*) FROM result"))

    if job.task == "pairs":
        for package in ("pandas", "pyarrow"):
            importlib.import_module(package)
        return lambda: len(mined().rules(0).df())
    if job.task == "derive":
        found = mined()
        return lambda: saved(found.rules(job.confidence, max_consequent_length="all"))
    return lambda: saved(mined().rules(job.confidence) if job.task == "rules" else mined().itemsets())


def pyfim(job: Job) -> Timed:
    import fim

    algorithm, _, filtered = job.variant.partition(", ")
    settings: dict[str, Any] = {"target": {"closed": "c", "maximal": "m"}.get(job.task, "s"), "report": "a"}
    if job.task == "rules":
        # Mode o tests a rule's support on both sides together, as everyone else does.
        settings = {"target": "r", "conf": 100 * job.confidence - 1e-9, "zmin": 2, "mode": "o", "report": "abhcl"}
    return lambda: len(getattr(fim, algorithm)(job.lists(bool(filtered)), supp=-job.count, **settings))


def rusket(job: Job) -> Timed:
    import numpy
    import rusket

    importlib.import_module("pandas")

    def run() -> int:
        baskets, items, _ = job.coded()
        miner = rusket.FPMiner(n_items=int(items.max()) + 1).add_chunk(baskets, items)
        present = int(numpy.count_nonzero(numpy.bincount(baskets)))
        return len(miner.mine(job.support(present), use_colnames=False, method=job.variant))

    return run


def mlxtend(job: Job) -> Timed:
    import numpy
    import pandas
    from mlxtend import frequent_patterns

    def mined() -> Any:
        baskets, items, total = job.coded()
        table = numpy.zeros((total, int(items.max()) + 1), dtype=bool, order="F")
        table[baskets, items] = True
        return getattr(frequent_patterns, job.variant)(pandas.DataFrame(table, copy=False), job.support(total))

    if job.task != "derive":
        return lambda: len(mined())
    import fim

    # Only the step from itemsets to rules is timed, so they come from the quickest source.
    lists = job.lists(filtered=False)
    found = [(count / len(lists), frozenset(items)) for items, count in fim.eclat(lists, supp=-job.count, report="a")]
    itemsets = pandas.DataFrame(found, columns=["support", "itemsets"])
    return lambda: len(frequent_patterns.association_rules(itemsets, len(lists), min_threshold=job.confidence - 1e-12))


def efficient_apriori(job: Job) -> Timed:
    from efficient_apriori import itemsets_from_transactions

    def run() -> int:
        lists = job.lists(filtered=True)
        levels, _ = itemsets_from_transactions(lists, job.support(len(lists)), max_length=100)
        return sum(map(len, levels.values()))

    return run


def fastapriori(job: Job) -> Timed:
    from fastapriori import find_associations

    importlib.import_module("pandas")

    def run() -> int:
        sales = job.connection.execute("SELECT basket, item FROM sales").df()
        support = job.support(job.value("SELECT count(DISTINCT basket) FROM sales"))
        rules = find_associations(sales, "basket", "item", min_support=support, low_memory=bool(job.variant))
        return len(rules)

    return run


#: Each with its variants, of which the quickest on a workload stands for it.
CONTENDERS: dict[str, tuple[Callable[[Job], Timed], tuple[str, ...]]] = {
    "fimsql": (fimsql, ("",)),
    "pyfim": (pyfim, ("fpgrowth, filtered", "eclat, filtered", "fpgrowth", "eclat")),
    "rusket": (rusket, ("fpgrowth", "eclat")),
    "mlxtend": (mlxtend, ("fpgrowth", "apriori")),
    "efficient-apriori": (efficient_apriori, ("",)),
    "fastapriori": (fastapriori, ("", "filtered")),
}


def attach(database: str) -> duckdb.DuckDBPyConnection:
    """A connection that reads `sales` from the file, and keeps new tables in memory."""
    connection = duckdb.connect()
    connection.execute("SET enable_progress_bar = false")
    connection.execute("ATTACH '{}' AS source (READ_ONLY)".format(database.replace("'", "''")))
    connection.execute("SET search_path = 'memory.main,source.main'")
    return connection


def prepare(name: str, database: str, task: str, count: int, confidence: float, variant: str) -> Timed:
    return CONTENDERS[name][0](Job(attach(database), task, count, confidence, variant))
