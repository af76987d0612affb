"""False findings: what each way of judging rules reports once the items are shuffled among the rows."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from statistics import median

import duckdb

import fimsql
from benchmarks.timing import markdown
from benchmarks.workloads import PUBLIC

_JOURNEY = "'{0}/journey_transactions.parquet' JOIN '{0}/journey_products.parquet' USING (product_id)"
#: Each gives basket, item; and has a count for the rules that need a threshold.
SETS = {
    "Groceries": (
        "SELECT basket, unnest(string_split(line, ',')) AS item FROM (SELECT row_number() OVER () AS basket, line "
        "FROM read_csv('{0}/groceries.csv', columns = {{line: 'VARCHAR'}}, header = false, delim = '|'))",
        10,
    ),
    "BreadBasket": ("SELECT Transaction AS basket, Item AS item FROM '{0}/BreadBasket_DMS.csv'", 10),
    "Online Retail": ("SELECT InvoiceNo AS basket, StockCode AS item FROM '{0}/online_retail.parquet'", 60),
    "Journey, products": ("SELECT basket_id AS basket, product_id AS item FROM '{0}/journey_transactions.parquet'", 30),
    "Journey, categories": (f"SELECT basket_id AS basket, product_category AS item FROM {_JOURNEY}", 300),
}
_SHUFFLE = """
CREATE OR REPLACE TABLE shuffled AS
SELECT basket, item FROM (SELECT basket FROM sales) POSITIONAL JOIN (SELECT item FROM sales ORDER BY hash(rowid, ?))"""
SHUFFLES = 20


def shuffles(name: str, folder: Path = PUBLIC) -> Iterator[dict[str, object]]:
    """Keywords for fimsql, with the table shuffled anew each time."""
    with duckdb.connect() as connection:
        connection.execute(f"CREATE TABLE sales AS {SETS[name][0].format(folder)} ORDER BY ALL").fetchall()
        for seed in range(SHUFFLES):
            connection.execute(_SHUFFLE, [seed]).fetchall()
            yield {"source": "shuffled", "connection": connection, "basket": "basket", "item": "item"}


def table() -> str:
    rows = []
    for name, (_, count) in SETS.items():
        runs = []
        for data in shuffles(name):
            with fimsql.mine(**data, min_count=count, max_length=3) as found:  # type: ignore[arg-type]
                tables = (
                    found.rules(min_lift=2),
                    found.rules(significant=0.05, test="fisher"),
                    found.rules(significant=0.05),
                    found.findings(),
                )
                runs.append(list(map(len, tables)))
        cells = (f"{median(sizes):,.0f} ({sum(map(bool, sizes))})" for sizes in zip(*runs, strict=True))
        rows.append([f"{name}, {count}", *cells])
    return markdown(["data, count", "lift of 2", "Fisher's test", "`--significant`", "`findings`"], rows)
