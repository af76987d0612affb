"""What changed between two sides, and what did not. The data is made up, but for Journey."""

import random

import brute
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
        (21, 501, "new"),
        (20, 500, "gone"),
    ]
    for row in rows[:3]:
        for name, baskets in (("a", a), ("b", b)):
            count, expected, _ = brute.like_for_like(baskets, row["antecedent"], row["consequent"])
            having = sum(row["antecedent"][0] in basket for basket in baskets)
            figures = [row[f"{figure}_{name}"] for figure in ("count", "confidence", "adjusted_lift")]
            assert figures == pytest.approx([count, count / having, count / expected])


@pytest.mark.parametrize("items", [LINK[:1], LINK[1:], LINK, (0,)])
@pytest.mark.parametrize("how", ["added anywhere", "thinned before", "its baskets repeated"])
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
    for seed in range(40):
        between = f"hash(CAST(household_id AS VARCHAR) || ' {seed}') % 2"
        with fimsql.compare(shared / "journey_transactions.parquet", between=between, **journey) as table:
            fooled += bool(len(table))
    assert fooled <= 2
