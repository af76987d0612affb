"""Findings are real and distinct, and can be checked."""

import random
from collections import Counter

import brute
import pytest
from conftest import ROOT, fill, records, run

import fimsql

SALES = {"source": "sales", "basket": "basket", "item": "item"}
SHOP = {"source": ROOT / "datasets/shop.csv", "basket": "order_id", "item": "product"}


def findings(**options):
    with fimsql.findings(**options) as found:
        return records(found)


def items(row):
    return frozenset(row["antecedent"] + row["consequent"])


@pytest.mark.parametrize("seed", range(3))
def test_planted_links_are_all_found_and_nothing_else(con, seed):
    links = [((3, 40), 400), ((60, 61), 120), ((100, 250), 60), ((290, 291), 40), ((7, 8), 500)]
    fill(con, brute.uneven_baskets(random.Random(seed), 8000, links=links))
    with fimsql.findings(**SALES, connection=con) as found:
        rows = records(found)
        assert "5 distinct findings, and there are no more" in found.summary
    assert {items(row) for row in rows} == {frozenset(link) for link, _ in links}
    assert [row["extra"] for row in rows] == sorted((row["extra"] for row in rows), reverse=True)
    assert list(rows[0])[-5:] == ["expected", "adjusted_lift", "extra", "p_value", "related"]


def test_a_range_of_colours_is_one_finding(con):
    fill(con, brute.uneven_baskets(random.Random(0), 4000, links=[((400, 401, 402, 403), 90)]))
    (row,) = findings(**SALES, connection=con)
    assert sorted([*items(row), *row["related"]]) == [400, 401, 402, 403]


def test_an_antecedent_has_two_items_only_where_each_adds():
    rng = random.Random(0)
    people = [{name: rng.random() < 0.5 for name in "abc"} for _ in range(800)]
    (row,) = findings(
        source=[person | {"d": person["a"] != person["b"]} for person in people],
        layout="attributes",
        consequent="d=true",
        top=1,
    )
    assert [item[0] for item in row["antecedent"]] == ["a", "b"]


def test_no_item_is_in_two_findings_of_a_segment():
    rows = findings(**SHOP, by="store")
    assert max(Counter((row["store"], item) for row in rows for item in [*items(row), *row["related"]]).values()) == 1
    assert {row["store"] for row in rows if "salmon" in items(row)} == {"Harbour"}


def test_named_items_recur_but_their_baskets_do_not(con):
    fill(con, brute.uneven_baskets(random.Random(0), 4000, links=[((400, 401, 402), 90), ((400, 500), 90)]))
    rows = findings(**SALES, connection=con, containing=400)
    assert sorted(max(items(row)) // 100 for row in rows) == [4, 5]


def test_one_customer_makes_no_finding():
    assert {"sardines", "marmalade"} in map(items, findings(**SHOP))
    rows = findings(**SHOP, customer="customer")
    assert {"sardines", "marmalade"} not in map(items, rows) and min(row["customers"] for row in rows) >= 5


def test_across_a_column_of_the_labels_or_of_the_data(con):
    products = ROOT / "datasets/shop_products.csv"
    departments = dict(con.sql(f"SELECT product, department FROM '{products}'").fetchall())
    rows = findings(**SHOP, labels=products, label="product", across="department")
    assert len(rows) > 5 and all(departments[row["antecedent"][0]] != departments[row["consequent"][0]] for row in rows)
    joined = f"FROM '{SHOP['source']}' JOIN '{products}' USING (product)"
    assert list(map(items, findings(**SHOP | {"source": joined}, across="department"))) == list(map(items, rows))


def test_by_value():
    values = [row["value"] for row in findings(**SHOP, value="amount", sort="value")]
    assert values == sorted(values, reverse=True) and values[0] > 1000
    with pytest.raises(fimsql.OptionError, match="value="):
        findings(**SHOP, sort="value")


def test_namesakes_tell_one_story(con):
    fill(con, brute.uneven_baskets(random.Random(0), 4000, links=[((400, 500), 90), ((401, 501), 80)]))
    con.execute("ALTER TABLE sales ADD name VARCHAR; UPDATE sales SET name = if(item < 400, item, item // 100 * 100)")
    assert [len(findings(**SALES, connection=con, **options)) for options in ({}, {"label": "name"})] == [2, 1]


@pytest.mark.parametrize("baskets", [[[]], [["a"]] * 9, [["a", "b"]] * 9, [["a", "b"], ["c"]]])
def test_none_is_an_answer(baskets):
    with fimsql.findings(baskets) as found:
        assert not found.fetchall() and "no finding" in found.summary


def test_the_baskets_behind_a_finding():
    (row,) = findings(**SHOP, top=1, customer="customer")
    with fimsql.cover(**SHOP, containing=items(row), customer="customer", value="amount") as behind:
        baskets = records(behind)
    assert len(baskets) == row["count"] and all(items(row) <= set(basket["itemset"]) for basket in baskets)
    assert len({basket["customer"] for basket in baskets}) == row["customers"]
    with fimsql.mine(**SHOP, containing=items(row), value="amount", max_length=2) as found:
        assert sum(basket["value"] for basket in baskets) == pytest.approx(records(found.itemsets())[0]["value"])


def test_a_cover_has_the_user_s_keys_and_names():
    options = {"basket": ["store", "order_id"], "item": "product_id", "label": "product"}
    with fimsql.cover(**SHOP | options, containing=["gin", "tonic"], top=1) as behind:
        (basket,) = records(behind)
    assert list(basket) == ["store", "order_id", "length", "itemset", "itemset_labels"]
    assert {"gin", "tonic"} <= set(basket["itemset_labels"]) and basket["store"] == "Centre"


@pytest.mark.parametrize(
    ("search", "names"),
    [("WINE", ["white wine", "red wine"]), ("wine  red", ["red wine"]), ("p001", ["milk"]), ("%", []), ("'", [])],
)
def test_an_item_is_found_by_part_of_its_name(search, names):
    shop = ["datasets/shop.csv", "--basket", "order_id", "--item", "product_id", "--label", "product"]
    header, *lines = run("items", *shop, "--search", search, cwd=ROOT).stdout.splitlines()
    assert header == "item,item_label,count,support" and [line.split(",")[1] for line in lines] == names


def test_huge_baskets_are_left_out(con):
    fill(con, brute.uneven_baskets(random.Random(0), 2000, links=[((400, 500), 90)]) + [list(range(5000))] * 6)
    with fimsql.findings(**SALES, connection=con) as found:
        assert list(map(items, records(found))) == [{400, 500}] and "Left out: 6 baskets" in found.summary
