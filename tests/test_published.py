"""Public data sets, against figures from an independent miner. Some are also published by arules and SPMF."""

import pytest
from conftest import run

import fimsql

BASKETS = {"layout": "baskets"}
# file, options, support, count, itemsets, closed, maximal, confidence, rules, with any consequent, non-redundant
FIGURES = [
    ("groceries.csv", BASKETS, 0.001, 10, 13_492, 13_464, 7_794, 0.5, 5_668, 5_829, 5_096),
    ("groceries.csv", BASKETS, 0.006, 60, 747, 747, 532, 0.25, 463, 467, 446),
    ("chess.dat", {}, 0.8, 2_557, 8_227, 5_083, 226, 0.95, 36_776, 145_035, 534),
    ("chess.dat", {}, 0.6, 1_918, 254_944, 98_392, 3_323, None, 0, 0, 0),
    ("mushroom.dat", {}, 0.1, 813, 574_431, 4_885, 547, None, 0, 0, 0),
    ("mushrooms_table.csv", {"layout": "attributes"}, 0.3, 2_438, 2_735, 427, 63, None, 0, 0, 0),
    ("retail.dat", {}, 0.001, 89, 7_589, 7_572, 3_452, 0.5, 5_731, 6_192, 5_014),
    ("T10I4D100K.dat", {}, 0.002, 200, 13_255, 13_107, 1_938, 0.9, 30_671, 91_164, 16_397),
    ("connect.dat.gz", {}, 0.9, 60_802, 27_127, 3_486, 222, None, 0, 0, 0),
    ("Market_Basket_Optimisation.csv", BASKETS, 0.003, 23, 1_443, 1_443, 1_029, 0.2, 1_347, 1_364, 1_225),
    ("BreadBasket_DMS.csv", {"basket": "Transaction", "item": "Item"}, 0.005, 48, 125, 125, 73, 0.3, 39, 39, 29),
    (
        "Groceries_dataset.csv",
        {"basket": ["Member_number", "Date"], "item": "itemDescription"},
        *(0.001, 15, 750, 750, 664, 0.1, 131, 131, 128),
    ),
    (
        "online_retail_2010-12-01.csv",
        {"basket": "InvoiceNo", "item": "Description"},
        *(0.05, 8, 43, 42, 32, 0.8, 5, 5, 5),
    ),
    (
        "online_retail.parquet",
        {"basket": "InvoiceNo", "item": "StockCode"},
        *(0.01, 259, 1_087, 1_087, 824, 0.5, 359, 375, 359),
    ),
    ("basket_analysis_onehot.csv", {"layout": "onehot", "basket": "Id"}, 0.1, 100, 169, 169, 104, 0.5, 97, 97, 96),
]


@pytest.mark.parametrize("figures", FIGURES, ids=lambda figures: f"{figures[0]}-{figures[2]}")
def test_figures(shared, figures):
    name, options, support, count, itemsets, closed, maximal, confidence, *rules = figures
    with fimsql.mine(shared / name, min_support=support, **options) as found:
        assert found.min_count == count
        sizes = [len(found.itemsets(**shown)) for shown in ({}, {"closed": True}, {"maximal": True})]
        assert sizes == [itemsets, closed, maximal]
        if confidence:
            kinds = ({}, {"max_consequent_length": "all"}, {"non_redundant": True})
            assert [len(found.rules(confidence, **kind)) for kind in kinds] == rules


@pytest.mark.parametrize("how", [["--counting", "auto"], ["--counting", "joins"], ["--method", "son", "--chunks", 2]])
def test_groceries_as_arules_publishes_it(shared, how):
    options = ["--layout", "baskets", "--min-support", "0.001", "--min-confidence", "0.5"]
    lines = run("rules", shared / "groceries.csv", *options, *how).stdout.splitlines()
    assert len(lines) == 1 + 5_668
    (honey,) = (line for line in lines if line.startswith('"[""honey""]","[""whole milk""]"'))
    assert [float(figure) for figure in honey.split(",")[5:8]] == pytest.approx([0.001118454, 0.7333333, 2.870009])


def test_closed_itemsets_without_the_millions_behind_them(shared):
    with fimsql.mine(shared / "mushroom.dat", min_count=407, closed=True, max_itemsets=200_000) as found:
        assert len(found.itemsets()) == 12_843


@pytest.mark.parametrize(("name", "count"), [("chess.dat", 300), ("mushroom.dat", 1), ("retail.dat", 1)])
def test_a_blow_up_is_refused(shared, name, count):
    with pytest.raises(fimsql.LimitError):
        fimsql.mine(shared / name, min_count=count)
