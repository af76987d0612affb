"""Findings are real and distinct, and can be checked."""

import random
import re
from collections import Counter

import brute
import duckdb
import pandas
import pytest
import scipy.stats
from conftest import ROOT, fill, records, run

import fimsql
from fimsql.analysis.distinct import Link, Picker

SALES = {"source": "sales", "basket": "basket", "item": "item"}
SHOP = {"source": ROOT / "datasets/shop.csv", "basket": "order_id", "item": "product"}


def findings(**options):
    with fimsql.findings(**options) as found:
        return records(found)


def items(row):
    return frozenset(row["antecedent"] + row["consequent"])


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.variations
def test_planted_links_are_all_found_and_nothing_else(con, seed):
    links = [((3, 40), 400), ((60, 61), 120), ((100, 250), 60), ((290, 291), 40), ((7, 8), 500)]
    fill(con, brute.uneven_baskets(random.Random(seed), 8000, links=links))
    with fimsql.findings(**SALES, connection=con) as found:
        rows = records(found)
        assert "5 distinct findings, and there are no more" in found.summary
    assert {items(row) for row in rows} == {frozenset(link) for link, _ in links}
    assert [row["extra"] for row in rows] == sorted((row["extra"] for row in rows), reverse=True)
    assert list(rows[0])[-6:] == ["expected", "adjusted_lift", "extra", "p_value", "same_range", "related"]
    assert {row["same_range"] for row in rows} == {None}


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


@pytest.mark.parametrize(("more", "adds"), [(7, False), (8, False), (18, True)])
def test_a_third_item_s_test_is_corrected_too(con, more, adds):
    """1 and 2 are linked, and so are 2 and 3. Beside them, 1 and 3 meet a little more often than those two explain."""
    baskets = [[1, 2, 3]] * (25 + more) + [[1, 2], [2, 3]] * (25 - more // 2) + [[2]] * (25 + more) + [[1], [3]] * 30
    baskets += [[]] * 400
    people = [{f"has{item}": "yes" if item in basket else None for item in (1, 2, 3)} for basket in baskets]
    found = fimsql.findings(people, layout="attributes", antecedent=["has1=yes", "has2=yes"], consequent="has3=yes")
    with_2 = [basket for basket in baskets if 2 in basket]
    table = [[sum((1 in basket) == x and (3 in basket) == y for basket in with_2) for y in (1, 0)] for x in (1, 0)]
    p_value = scipy.stats.fisher_exact(table, alternative="greater").pvalue
    cutoff = float(re.search(r"p <= (\S+) ", found.summary)[1])
    assert (p_value <= cutoff) == adds == bool(len(found)) and p_value < 0.05


def test_a_link_within_a_family_is_passed_over():
    """1, 2 and 3 are a family. 4 and 5 each go with one of its members as strongly as with each other; 6 and 7 less."""

    def link(one, other, lift):
        return Link(10 * one + other, other, 0, 100, lift, 100 - one, None, frozenset((one, other)))

    family = [link(1, 2, 9), link(1, 3, 9), link(2, 3, 9)]
    others = [link(4, 5, 8), link(1, 4, 6), link(3, 5, 6), link(6, 7, 8), link(1, 6, 6), link(3, 7, 5.9)]
    picked = Picker(family + others, [], {}, 20, None).pick(family + others)
    assert [(finding.link.id, finding.related) for finding in picked] == [(12, [3]), (67, [])]


@pytest.mark.parametrize("told_by", ["names", "categories"])
def test_links_across_ranges_come_first(con, told_by):
    names = {400: "Red Mugs (large)", 401: "blue mug 2", 402: "Acme tea 500", 403: "ACME biscuits 500", 404: None}
    links = [((400, 401), 300), ((402, 403), 100), ((404, 30), 200)]
    fill(con, brute.uneven_baskets(random.Random(0), 4000, items=40, links=links))
    con.execute("CREATE TABLE products AS SELECT range AS item, 'acme ' || md5(range::VARCHAR) AS name FROM range(40)")
    con.executemany("INSERT INTO products VALUES (?, ?)", list(names.items()))
    options = {"labels": "products"}
    if told_by == "categories":
        tree = "SELECT item, if(item // 2 = 200, 'mugs', name) AS kind, 'all' AS shop FROM products WHERE item <> 404"
        options = {"taxonomy": tree, "exclude": ["kind", "shop"]}
    rows = findings(**SALES, connection=con, **options)
    assert [(int(max(items(row))), row["same_range"]) for row in rows] == [(403, False), (404, None), (401, True)]
    assert findings(**SALES, connection=con, top=1, **options) == rows[:1]
    assert findings(**SALES, connection=con, sort="extra", **options) == rows[::-1]


def test_cancelled_orders_and_unused_guards_are_mentioned():
    frame = pandas.DataFrame({"InvoiceNo": ["1", "2", "3", "C4"], "sku": "a", "CustomerID": 1, "InvoiceDate": 5})
    found = fimsql.findings(frame, basket="InvoiceNo", item="sku")
    assert "1 basket with an id that starts with 'C'" in found.notes[0]
    assert "`time=InvoiceDate` would guard" in found.summary and "`customer=CustomerID` would guard" in found.summary
    told = fimsql.findings(frame, basket="InvoiceNo", item="sku", time="InvoiceDate", customer="CustomerID")
    assert "would guard" not in told.summary
    assert (
        "--time time would guard" in run("findings", SHOP["source"], "--basket", "order_id", "--item", "product").stderr
    )


@pytest.mark.slow
def test_one_household_of_journey_makes_no_finding(shared):
    options = {"basket": "basket_id", "item": "product_id", "customer": "household_id", "across": "department"}
    sales = shared / "journey_transactions.parquet"
    rows = findings(source=sales, labels=shared / "journey_products.parquet", **options)
    assert len(rows) == 20
    for row in rows:
        ((most,),) = duckdb.execute(
            "SELECT max(n) FROM (SELECT count(*) AS n FROM (SELECT household_id FROM read_parquet(?) "
            "WHERE list_contains(?, product_id) GROUP BY basket_id, household_id HAVING count(DISTINCT product_id) = ?)"
            " GROUP BY household_id)",
            [str(sales), list(items(row)), len(items(row))],
        ).fetchall()
        assert 2 * most <= row["count"]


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


def test_by_the_value_that_a_link_adds():
    rows = findings(**SHOP, value="amount", sort="value")
    values = [row["extra_value"] for row in rows]
    assert values == sorted(values, reverse=True) and values[0] > 800
    assert values == pytest.approx([row["value"] * row["extra"] / row["count"] for row in rows])
    assert list(rows[0]).index("extra_value") == list(rows[0]).index("extra") + 1
    assert items(findings(**SHOP, value="amount", sort="value", top=1)[0]) == items(rows[0])
    with pytest.raises(fimsql.OptionError, match="value="):
        findings(**SHOP, sort="value")


@pytest.mark.slow
def test_items_with_the_same_names_make_one_finding(con):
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
