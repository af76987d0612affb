"""What replaces what. The data is made up, but for Journey."""

import math
import random

import brute
import pytest
from conftest import fill, records

import fimsql

CUSTOMERS = 25


def substitutes(con, baskets, **options):
    fill(con, baskets)
    options = {"basket": "basket", "item": "item", "customer": f"basket % {CUSTOMERS}", **options}
    with fimsql.substitutes("sales", connection=con, **options) as table:
        return records(table)


def shop(seed):
    """400 and 401 never meet, and 402 and 403 seldom do. 404 and 405 have different customers."""
    rng = random.Random(seed)
    baskets = brute.uneven_baskets(rng, 2500, 60)
    for number, basket in enumerate(baskets):
        basket += rng.choice([[], [400], [401]]) + rng.choices([[], [402], [403], [402, 403]], [40, 28, 30, 2])[0]
        basket += [404 + number % CUSTOMERS % 2] * (rng.random() < 0.5)
    return baskets


@pytest.mark.parametrize("seed", range(4))
def test_planted_substitutes_against_the_definition(con, seed):
    baskets = shop(seed)
    within = {"within": "basket % 2"} if seed % 2 else {}
    rows = substitutes(con, baskets, **within)
    assert [sorted([row["item"], row["substitute"]]) for row in rows] == [[400, 401], [402, 403]]
    assert list(rows[0]) == ["item", "substitute", "customers", "count", "expected", "adjusted_lift", "p_value"]
    alike = [number % (CUSTOMERS * (2 if within else 1)) for number in range(len(baskets))]
    for row in rows:
        n, expected, _ = brute.like_for_like(baskets, [row["item"]], [row["substitute"]], alike)
        chance = math.exp(n - expected + n * math.log(expected / max(n, 1)))
        assert list(row.values())[2:] == pytest.approx([CUSTOMERS, n, expected, n / expected, chance], rel=1e-8, abs=0)


def test_of_one_item(con):
    assert [row["item"] + row["substitute"] for row in substitutes(con, shop(0), containing=403)] == [805]


def test_unrelated_items_are_none(con):
    assert not substitutes(con, brute.uneven_baskets(random.Random(0), 5000, 60))
    assert not substitutes(con, [[1], []])


def test_baskets_with_no_customer_are_left_out(con):
    baskets = shop(0)
    known = substitutes(con, baskets + [[400, 401]] * 500, customer=f"if(basket < 2500, basket % {CUSTOMERS}, NULL)")
    assert known == substitutes(con, baskets)
    with pytest.raises(fimsql.SourceError, match="blank in every basket"):
        substitutes(con, baskets, customer="nullif(1, 1)")


def test_journey_s_share_a_category(shared):
    journey = {"basket": "basket_id", "item": "product_id", "customer": "household_id"}
    names = {"labels": shared / "journey_products.parquet", "label": "product_category"}
    with fimsql.substitutes(shared / "journey_transactions.parquet", **journey, **names, top=40) as table:
        assert sum(row["item_label"] == row["substitute_label"] for row in records(table)) >= 32
