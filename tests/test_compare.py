"""What changed between two sides, and what did not. The data is made up, but for Journey."""

import random

import brute
import brute_statistics
import pytest
from conftest import ROOT, fill, records, run

import fimsql

SIDE = 6000
LINK = (400, 401)


def side(seed, times=300, links=()):
    """Each item of the link is also sold alone."""
    alone = [((item,), 300) for item in LINK]
    return brute.uneven_baskets(random.Random(seed), SIDE, links=[(LINK, times), *alone, *links])


def compare(con, a, b, **options):
    fill(con, a + b)
    options = {"basket": "basket", "item": "item", "between": f"basket >= {len(a)}", **options}
    with fimsql.compare("sales", connection=con, **options) as table:
        return records(table)


def changes(rows):
    return [(*sorted(row["antecedent"] + row["consequent"]), row["change"]) for row in rows]


def test_planted_changes_in_order_with_their_figures(con):
    a = side(0, links=[((10, 11), 150), ((500, 20), 80)])
    b = side(1, times=30, links=[((12, 13), 500), ((501, 21), 300)])
    rows = compare(con, a, b)
    assert changes(rows) == [
        (12, 13, "stronger"),
        (10, 11, "weaker"),
        (400, 401, "weaker"),
        (501, "new"),
        (500, "gone"),
    ]
    assert [(row["count_a"], row["count_b"], row["confidence_a"]) for row in rows[3:]] == [
        (0, 300, None),
        (80, 0, None),
    ]
    assert rows[4]["p_value"] == pytest.approx(brute_statistics.chernoff_below(0, 40), rel=1e-9, abs=0)
    for row in rows[:3]:
        for name, baskets in (("a", a), ("b", b)):
            count, expected, _ = brute_statistics.like_for_like(baskets, row["antecedent"], row["consequent"])
            having = sum(row["antecedent"][0] in basket for basket in baskets)
            figures = [row[f"{figure}_{name}"] for figure in ("count", "confidence", "adjusted_lift")]
            assert figures == pytest.approx([count, count / having, count / expected])


@pytest.mark.parametrize("told", ["nothing", "customer", "time"])
def test_the_p_value_against_its_definition(con, told):
    rng, sides = random.Random(3), [side(0, times=700, links=[((10, 11), 150)]), side(1, times=10)[:5000]]
    # Every customer is on both sides, and a third of the baskets have none.
    customers = [[None if at % 3 == 0 else at % 200 for at in range(len(baskets))] for baskets in sides]
    times = [[at // 10 for at in range(len(baskets))] for baskets in sides]
    for at in range(1000, 2500):
        sides[0][at] = [item for item in sides[0][at] if item != 401]
    for basket in sides[1][:700]:
        basket[:] = [item for item in basket if item != 400 or rng.random() < 0.003]
    options, known = {}, {}
    if told == "customer":
        options["customer"] = f"if(basket % {SIDE} % 3 = 0, NULL, basket % {SIDE} % 200)"
        known["customers"] = customers
    if told == "time":
        options["time"] = "basket // 10"
        periods = [[(start + at) // 1000 for at in range(len(sides[start > 0]))] for start in (0, SIDE)]
        known = {"times": times, "within": periods}
    rows = compare(con, *sides, **options)
    assert sorted(changes(rows)) == [(10, 11, "weaker"), (400, 401, "weaker")]
    for row in rows:
        p_value = brute_statistics.change_p_value(sides, *row["antecedent"], *row["consequent"], **known)
        assert row["p_value"] == pytest.approx(p_value, rel=1e-6, abs=0)


def test_a_gap_in_stock_is_no_change(con):
    """On side a the two items were never on sale together."""
    a, b = side(0, times=900), side(1, times=900)
    a = [[item for item in basket if item != LINK[at < SIDE / 2]] for at, basket in enumerate(a)]
    assert changes(compare(con, a, b)) == [(400, 401, "stronger")]
    assert not compare(con, a, b, time="basket")


def test_new_items_are_listed_once_and_one_customer_s_is_not_new(con):
    a, b = side(0), side(1, links=[((500, 501, 502), 200)]) + [[600]] * 40
    assert changes(compare(con, a, b)) == [(500, "new"), (501, "new"), (502, "new"), (600, "new")]
    rows = compare(con, a, b, customer=f"if(basket < {2 * SIDE}, basket // 2, -1)")
    assert changes(rows) == [(500, "new"), (501, "new"), (502, "new")]
    effect = brute_statistics.design_effect(b, [500], [at // 2 for at in range(len(b))])
    p_value = brute_statistics.chernoff_below(0, 200 * len(a) / len(a + b), effect)
    assert rows[0]["p_value"] == pytest.approx(p_value, rel=1e-9, abs=0)
    assert changes(compare(con, a, b, containing=501)) == [(501, "new")]


@pytest.mark.slow
def test_online_retail_s_launches_are_no_links(shared):
    retail = {"basket": "InvoiceNo", "item": "StockCode", "time": "InvoiceDate", "min_count": 150}
    rows = records(fimsql.compare(shared / "online_retail.parquet", between="InvoiceDate >= '2011-06-01'", **retail))
    links = [row for row in rows if row["consequent"]]
    items = [row["antecedent"][0] for row in rows[len(links) :]]
    assert rows[: len(links)] == links and len(set(items)) == len(items) > 20
    assert not set(items) & {item for row in links for item in row["antecedent"] + row["consequent"]}
    assert ("20713", "23199") not in [change[:2] for change in changes(links)]


@pytest.mark.parametrize("items", [LINK[:1], LINK[1:], LINK, (0,)])
@pytest.mark.parametrize("how", ["added anywhere", "thinned before", "its baskets repeated"])
@pytest.mark.variations
def test_selling_more_is_no_change(con, items, how):
    rng, a, b = random.Random(0), side(0), side(1)
    if how == "added anywhere":
        b = [basket + [item for item in items if rng.random() < 0.2] for basket in b]
    elif how == "thinned before":
        a = [[item for item in basket if item not in items or rng.random() < 0.4] for basket in a]
    else:
        b += [basket for basket in side(2) if items[0] in basket]
    assert not compare(con, a, b)


def test_one_regular_is_no_change(con):
    a, b = side(0), side(1) + [[30, 31]] * 80
    assert changes(compare(con, a, b)) == [(30, 31, "stronger")]
    assert not compare(con, a, b, customer=f"least(basket, {2 * SIDE})")
    assert compare(con, a, b, customer="basket")


def test_ids_on_both_sides_and_blank_sides(con):
    a, b = side(0), side(1, times=30)
    expected = compare(con, a, b)
    sides = f"CASE WHEN basket < {SIDE} THEN 'east' WHEN basket < {2 * SIDE} THEN 'west' ELSE '' END"
    fill(con, a + b + [[400, 401]] * 50)
    options = {"basket": f"basket % {SIDE}", "item": "item", "between": sides}
    with fimsql.compare("sales", connection=con, **options) as table:
        assert expected and records(table) == expected and "Left out: 50 baskets with neither" in table.summary


@pytest.mark.parametrize(("between", "cause"), [("store", "'Harbour', 'Station'"), ("quantity > 0", "only 'true'")])
def test_there_must_be_two_sides(between, cause):
    shop = ["datasets/shop.csv", "--basket", "order_id", "--item", "product"]
    assert cause in run("compare", *shop, "--between", between, status=1, cwd=ROOT).stderr


@pytest.mark.slow
def test_random_halves_of_journey_s_households(shared):
    journey = {"basket": "basket_id", "item": "product_id", "customer": "household_id"}
    fooled = 0
    for seed in range(4):
        between = f"hash(CAST(household_id AS VARCHAR) || ' {seed}') % 2"
        with fimsql.compare(shared / "journey_transactions.parquet", between=between, **journey) as table:
            fooled += bool(len(table))
    assert not fooled
