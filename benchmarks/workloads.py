"""The data that is timed: each as the table sales(basket, item) in its own DuckDB file, built on first use."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb

from datasets import quest

ROOT = Path(__file__).parents[1]
PUBLIC = Path(os.environ.get("FIMSQL_DATA", ROOT.parent / "shared" / "data"))
BUILT = ROOT / "benchmarks" / "data"

_FIMI = """
SELECT basket, CAST(unnest(string_split(trim(line), ' ')) AS INTEGER) AS item
FROM (
    SELECT CAST(row_number() OVER () AS INTEGER) AS basket, line
    FROM read_csv(?, columns = {line: 'VARCHAR'}, header = false, auto_detect = false)
)"""
_TABLES = {
    "retail": ("retail.dat", _FIMI),
    "T10I4D100K": ("T10I4D100K.dat", _FIMI),
    "chess": ("chess.dat", _FIMI),
    "mushroom": ("mushroom.dat", _FIMI),
    "connect": ("connect.dat.gz", _FIMI),
    "covtype": ("covtype.dat.gz", _FIMI),
    "a9a": ("a9a.dat.gz", _FIMI),
    "BMS2": ("BMS2.dat.gz", _FIMI),
    "journey_households": (
        "journey_transactions.parquet",
        "SELECT DISTINCT household_id AS basket, product_id AS item FROM read_parquet(?)",
    ),
    "journey_types": (
        "journey_transactions.parquet",
        "SELECT DISTINCT basket_id AS basket, product_type AS item FROM read_parquet(?) "
        f"JOIN '{PUBLIC}/journey_products.parquet' USING (product_id) WHERE product_type IS NOT NULL",
    ),
    "online_retail_customers": (
        "online_retail.parquet",
        "SELECT DISTINCT CustomerID AS basket, StockCode AS item FROM read_parquet(?) WHERE CustomerID IS NOT NULL",
    ),
    "online_retail": ("online_retail.parquet", "SELECT InvoiceNo AS basket, StockCode AS item FROM read_parquet(?)"),
    "journey": ("journey_transactions.parquet", "SELECT basket_id AS basket, product_id AS item FROM read_parquet(?)"),
}
_AS_TEXT = """
SELECT 'order-' || basket AS basket, 'sku-' || item AS item FROM read_parquet(?) AS s ORDER BY hash(s.basket, s.item)"""
_FURNISHED = """
SELECT *, CAST(hash(basket) % 50000 AS INTEGER) AS customer, CAST(hash(basket, 1) % 10 AS INTEGER) AS store,
    (1 + hash(item) % 2000) / 100 * (1 + hash(basket, item) % 7 // 5) AS price, basket > ? AS late
FROM read_parquet(?)"""
JOURNEY = {"basket": "basket_id", "item": "product_id"}
_SHOPS = {"shop_200k": 200_000, "shop_1m": 1_000_000, "shop_10m": 10_000_000}


@dataclass(frozen=True)
class Workload:
    name: str
    count: int
    confidence: float = 0

    def database(self) -> Path:
        path = BUILT / f"{self.name}.duckdb"
        if not path.exists():
            if self.name in _SHOPS:
                source, select = shop(_SHOPS[self.name]), "FROM read_parquet(?)"
            elif self.name == "shop_1m_text":
                source, select = shop(_SHOPS["shop_1m"]), _AS_TEXT
            else:
                source, select = PUBLIC / _TABLES[self.name][0], _TABLES[self.name][1]
            if not source.exists():
                raise SystemExit(f"{source} is missing. docs/benchmarks.md says where the data comes from.")
            BUILT.mkdir(exist_ok=True)
            with duckdb.connect(draft := path.with_suffix(".draft")) as connection:
                connection.execute("SET enable_progress_bar = false")
                connection.execute(f"CREATE OR REPLACE TABLE sales AS {select}", [str(source)]).fetchall()
            draft.rename(path)
        return path


def shop(baskets: int) -> Path:
    """A made-up shop of about 12 rows a basket and 50,000 items, as Parquet."""
    path = BUILT / f"shop_{baskets}.parquet"
    if not path.exists():
        BUILT.mkdir(exist_ok=True)
        quest.generate(draft := path.with_suffix(".draft.parquet"), baskets)
        draft.rename(path)
    return path


def furnished(baskets: int) -> dict[str, Any]:
    """That shop as options of fimsql, with made-up prices, 10 stores, and 50,000 customers who have no habits."""
    path = BUILT / f"shop_{baskets}_furnished.parquet"
    if not path.exists():
        duckdb.execute(f"COPY ({_FURNISHED}) TO '{path}'", [baskets // 2, str(shop(baskets))])
    return {"source": str(path), "basket": "basket", "item": "item"}


TWELVE = [
    Workload("retail", 45),
    Workload("T10I4D100K", 100),
    Workload("chess", 1918),
    Workload("mushroom", 813),
    Workload("connect", 54046),
    Workload("online_retail", 130),
    Workload("journey", 16),
    Workload("shop_1m", 500),
    Workload("covtype", 5810),
    Workload("a9a", 326),
    Workload("BMS2", 16),
    Workload("shop_1m_text", 500),
]
LARGE = [Workload("shop_10m", 5000)]
#: Views of the data that no plan was tuned on.
UNTUNED = [
    Workload("journey_households", 100),
    Workload("journey_types", 150),
    Workload("online_retail_customers", 60),
]
CLOSED = [
    Workload("chess", 1918),
    Workload("a9a", 326),
    Workload("mushroom", 407),
    Workload("connect", 54046),
    Workload("retail", 45),
]
MAXIMAL = [Workload("chess", 1600)]
RULES = [Workload("T10I4D100K", 100, 0.5), Workload("chess", 2400, 0.9), Workload("retail", 45, 0.1)]
PAIRS = [Workload("shop_1m", 500), Workload("retail", 45), Workload("online_retail", 130), Workload("journey", 5)]
