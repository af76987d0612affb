"""How often recommendations hit, beside simpler ways."""

from __future__ import annotations

from typing import Any

import fimsql
from benchmarks.timing import markdown
from benchmarks.workloads import JOURNEY, PUBLIC

_RETAIL = {"basket": "InvoiceNo", "item": "StockCode", "time": "InvoiceDate"}
_JOURNEY = {**JOURNEY, "time": "transaction_timestamp"}
_MEMBERS = {"basket": ["Member_number", "Date"], "item": "itemDescription", "time": "Date"}
#: The defaults were chosen on the first three.
_DATA: dict[str, dict[str, Any]] = {
    "groceries.csv": {"layout": "baskets"},
    "online_retail.parquet": _RETAIL | {"customer": "CustomerID"},
    "journey_transactions.parquet": _JOURNEY | {"customer": "household_id"},
    "BreadBasket_DMS.csv": {"basket": "Transaction", "item": "Item"},
    "retail.dat": {},
    "BMS2.dat.gz": {},
    "Market_Basket_Optimisation.csv": {"layout": "baskets"},
    "Groceries_dataset.csv": _MEMBERS | {"customer": "Member_number"},
}


def table() -> str:
    rows = []
    for name, reading in _DATA.items():
        with fimsql.recommend(PUBLIC / name, holdout=True, **reading) as trial:
            rates = {method: f"{rate:.1%} ± {50 * (upper - lower):.1f}" for method, *_, rate, lower, upper in trial}
        with_history = rates["rules"] if "buy again" in rates else ""
        alone = rates.get("rules without history", rates["rules"])
        rows.append([name, rates["bestsellers"], rates["cosine"], alone, rates.get("buy again", ""), with_history])
    return markdown(["data", "bestsellers", "cosine", "rules", "buy again", "rules with `--customer`"], rows)
