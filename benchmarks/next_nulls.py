"""False rules: what `next` calls significant in real histories that have been shuffled, so that nothing leads on."""

from __future__ import annotations

import duckdb

import fimsql
from benchmarks.timing import markdown
from benchmarks.workloads import PUBLIC

#: Each gives customer, time and item.
SETS = {
    "Online Retail": "SELECT CustomerID, InvoiceDate, StockCode FROM '{}/online_retail.parquet'",
    "Journey": "SELECT household_id, transaction_timestamp, product_id FROM '{}/journey_transactions.parquet'",
    "Groceries": "SELECT Member_number, Date, itemDescription FROM '{}/Groceries_dataset.csv'",
}
SEEDS = 20


def _permuted(table: str, column: str, within: str | None = None) -> str:
    """The table with one column's values dealt out anew, perhaps only among the rows that are equal `within`."""
    first = f"{within}, " if within else ""
    return (
        f"SELECT * FROM (SELECT * EXCLUDE ({column}) FROM {table} ORDER BY {first}rowid) "
        f"POSITIONAL JOIN (SELECT {column} FROM {table} ORDER BY {first}hash(rowid * 1000 + $seed))"
    )


_FILLED = "SELECT customer, time, item FROM ({}) JOIN sales USING (event)"
_LINES = "(SELECT *, date_trunc('week', time) AS week FROM sales JOIN events USING (event) ORDER BY event, item)"
_SHUFFLES = {
    "items among the rows": f"SELECT customer, time, item FROM ({_permuted('lines', 'item')})",
    "items within each week": f"SELECT customer, time, item FROM ({_permuted('lines', 'item', 'week')})",
    "customers among the baskets": _FILLED.format(_permuted("events", "customer")),
    "baskets among a customer's times": _FILLED.format(_permuted("events", "time", "customer")),
}
#: A bot that buys the 20 bestsellers by turns, and a regular who follows the first with the second every week.
_INTRUDERS = """
WITH span AS (SELECT min(time) AS start, max(time) - min(time) AS length FROM events),
bestsellers AS (SELECT item, row_number() OVER (ORDER BY count(*) DESC, item) - 1 AS turn FROM sales GROUP BY item)
SELECT -1, start + length * (i / 5000), item FROM span, range(5000) t(i) JOIN bestsellers ON turn = i % 20
UNION ALL
SELECT -2, start + length * (i / 104), item FROM span, range(104) t(i) JOIN bestsellers ON turn = i % 2"""
NULLS = (*_SHUFFLES, "each by turns, with a bot and a regular")


def load(connection: duckdb.DuckDBPyConnection, select: str) -> None:
    """Prepare rows of customer, time and item for `shuffle`."""
    connection.execute(f"""
        CREATE TABLE bought AS
        SELECT CAST(dense_rank() OVER (ORDER BY who) AS INTEGER) AS customer, CAST(time AS TIMESTAMP) AS time, item
        FROM ({select}) AS t(who, time, item) WHERE who IS NOT NULL;
        CREATE TABLE events AS
        SELECT row_number() OVER (ORDER BY customer, time) AS event, * FROM (SELECT DISTINCT customer, time FROM bought)
        ORDER BY event;
        CREATE TABLE sales AS SELECT event, item FROM bought JOIN events USING (customer, time);
        CREATE TABLE lines AS {_LINES};
        DROP TABLE bought""").fetchall()


def shuffle(connection: duckdb.DuckDBPyConnection, null: str, seed: int) -> str:
    """Gives the name of a table of customer, time and item."""
    select = _SHUFFLES.get(null) or _SHUFFLES[NULLS[seed % len(_SHUFFLES)]]
    connection.execute(f"CREATE OR REPLACE TABLE shuffled AS {select}", {"seed": seed}).fetchall()
    if null not in _SHUFFLES:
        connection.execute(f"INSERT INTO shuffled {_INTRUDERS}").fetchall()
    return "shuffled"


def table() -> str:
    """Each cell has the runs that reported any rule, and in brackets the most rules in one."""
    rows = [[null] for null in NULLS]
    for select in SETS.values():
        with duckdb.connect() as connection:
            load(connection, select.format(PUBLIC))
            for null, row in zip(NULLS, rows, strict=True):
                sizes = []
                for seed in range(SEEDS):
                    source = shuffle(connection, null, seed)
                    with fimsql.next(source, connection=connection, max_length=2, significant=0.05) as found:
                        sizes.append(len(found))
                row.append(f"{sum(map(bool, sizes))} of {SEEDS} ({max(sizes)})")
    return markdown(["permuted", *SETS], rows)
