"""Public files, as people saved them, against the figures of an independent miner."""

import pytest
from conftest import need

import fimsql

RETAIL = {"basket": "InvoiceNo", "item": "StockCode"}
FILES = [
    ("groceries.csv", {"layout": "baskets"}, 9_835, 0.006, 747),
    ("chess.dat", {}, 3_196, 0.8, 8_227),
    ("mushroom.dat", {}, 8_124, 0.1, 574_431),
    ("mushrooms_table.csv", {"layout": "attributes"}, 8_124, 0.3, 2_735),
    ("retail.dat", {}, 88_162, 0.001, 7_589),
    ("T10I4D100K.dat", {}, 100_000, 0.002, 13_255),
    ("connect.dat.gz", {}, 67_557, 0.9, 27_127),
    ("Market_Basket_Optimisation.csv", {"layout": "baskets"}, 7_501, 0.003, 1_443),
    ("BreadBasket_DMS.csv", {"basket": "Transaction", "item": "Item"}, 9_531, 0.005, 125),
    ("Groceries_dataset.csv", {"basket": ["Member_number", "Date"], "item": "itemDescription"}, 14_963, 0.001, 750),
    ("online_retail_2010-12-01.csv", {"basket": "InvoiceNo", "item": "Description"}, 143, 0.05, 43),
    ("online_retail.parquet", RETAIL, 25_900, 0.01, 1_087),
    ("basket_analysis_onehot.csv", {"layout": "onehot", "basket": "Id"}, 999, 0.1, 169),
]


@pytest.mark.parametrize(("name", "options", "baskets", "support", "itemsets"), FILES, ids=[row[0] for row in FILES])
def test_public_file(shared, name, options, baskets, support, itemsets):
    with fimsql.mine(shared / name, min_support=support, **options) as found:
        assert (found.baskets, len(found.itemsets())) == (baskets, itemsets)


def test_the_workbook_is_the_parquet_files_first_month(shared):
    need("python_calamine", "python-calamine")
    with (
        fimsql.mine(shared / "online_retail_2010-12.xlsx", **RETAIL, min_support=0.02) as book,
        fimsql.mine(
            shared / "online_retail.parquet", **RETAIL, min_support=0.02, where="InvoiceDate < '2011-01-01'"
        ) as month,
    ):
        assert book.itemsets().fetchall() == month.itemsets().fetchall() != []
