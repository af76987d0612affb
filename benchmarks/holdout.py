"""The hold-out trial behind the defaults of `recommend`."""

from __future__ import annotations

import time
from typing import Any

import fimsql
from benchmarks.timing import markdown
from benchmarks.workloads import PUBLIC

_DATA: dict[str, dict[str, Any]] = {
    "groceries.csv": {"layout": "baskets"},
    "BreadBasket_DMS.csv": {"basket": "Transaction", "item": "Item"},
    "retail.dat": {},
    "online_retail.parquet": {"basket": "InvoiceNo", "item": "StockCode", "time": "InvoiceDate"},
    "journey_transactions.parquet": {"basket": "basket_id", "item": "product_id", "time": "transaction_timestamp"},
}
_SETTINGS: dict[str, dict[str, Any]] = {
    "defaults": {},
    "support 1%": {"min_support": 0.01},
    "support 0.3%, 3 items": {"min_support": 0.003, "max_length": 3},
    "confidence 0.5": {"min_confidence": 0.5},
}


def table() -> str:
    rows = []
    for name, reading in _DATA.items():
        cells = []
        for settings in _SETTINGS.values():
            started = time.perf_counter()
            with fimsql.recommend(PUBLIC / name, holdout=True, **reading, **settings) as trial:
                rules, _, bestsellers = (row[-1] for row in trial)
            cells.append(f"{rules:.1%} ({time.perf_counter() - started:.0f} s)")
        rows.append([name, f"{bestsellers:.1%}", *cells])
    return markdown(["data", "bestsellers", *_SETTINGS], rows)
