"""What to offer, against a ranking that is too simple to be wrong."""

import random
from collections import Counter

import brute
import brute_statistics
import pytest
from conftest import ROOT, fill, records, run, work_tables

import fimsql
from fimsql.analysis.recommend import ranking

COLUMNS = {"basket": "basket", "item": "item"}
SHOP = {"source": ROOT / "datasets/shop.csv", "basket": "order_id", "item": "product"}
PRODUCTS = ROOT / "datasets/shop_products.csv"


def offers(basket, rules, bestsellers, top):
    best = {}
    for rule in sorted(rules, key=lambda rule: (-rule[6], -rule[2], rule[1], len(rule[0]), rule[0])):
        if set(rule[0]) <= set(basket):
            best.setdefault(rule[1][0], (rule[0], rule[6]))
    for item, support in bestsellers:
        best.setdefault(item, (None, support))
    return [(item, *why) for item, why in best.items() if item not in basket][:top]


@pytest.mark.parametrize("seed", range(14))
def test_recommend(con, seed):
    rng = random.Random(seed)
    baskets = brute.random_baskets(rng)
    fill(con, baskets)
    top, filled = rng.choice([1, 3]), seed % 2 == 1
    rules = brute.rule_rows(brute.frequent(baskets, min_count=3, max_length=3), len(baskets), 0.2)
    sold = [(row[0][0], row[3]) for row in brute.itemset_rows(brute.counts(baskets, 1), len(baskets))] * filled
    options = {"min_count": 3, "max_length": 3, "min_confidence": 0.2, "top": top, "fill": filled, "connection": con}
    with fimsql.recommend("sales", **COLUMNS, **options) as table:
        assert table.columns == ["basket", "rank", "item", "because", "confidence"]
        assert table.fetchall() == [
            (number, rank, *offer)
            for number, basket in enumerate(baskets)
            for rank, offer in enumerate(offers(basket, rules, sold, top), 1)
        ]
    with fimsql.recommend("sales", cart=[0, 1], **COLUMNS, **options) as table:
        assert [row[2:] for row in table] == offers([0, 1], rules, sold, top)
    assert not work_tables(con)


def test_a_cart_is_offered_an_item_once(tmp_path):
    with fimsql.mine([list("pqr"), list("pqr"), ["s"]]) as found:
        rules = found.rules(1, max_consequent_length="all")
        rules.write(tmp_path / "rules.csv")
        with fimsql.recommend(rules=rules, cart=["p", "q"]) as table:
            assert table.fetchall() == [(1, 1, "r", ["p"], 1.0)]
    done = run("recommend", "--rules", tmp_path / "rules.csv", "--cart", "p", "--cart", "z", "--exclude", "q")
    assert done.stdout.splitlines()[1:] == ['1,1,r,"[""p""]",1.0'] and "'z'" in done.stderr


def test_the_holdout_learns_only_from_earlier_baskets(con):
    fill(con, [[1, 2]] * 40 + [[3, 4]] * 10)
    source = "SELECT *, basket % 5 AS day FROM sales"
    with fimsql.recommend(source, holdout=True, connection=con, **COLUMNS) as table:
        assert table.fetchall()[0] == pytest.approx(("rules", 10, 0, 0, 0, 0, 0.2775), abs=1e-4)
    with fimsql.recommend(source, holdout=True, time="day", top=1, connection=con, **COLUMNS) as table:
        assert [row[1:5] for row in table] == [(10, 1, 10, 1), (10, 1, 10, 1), (10, 1, 8, 0.8), (10, 1, 10, 1)]


def test_rules_beat_bestsellers_in_the_shop():
    with fimsql.recommend(**SHOP, holdout=True, time="time") as table:
        rules, _, bestsellers, _ = (row[4] for row in table)
    assert rules > 2 * bestsellers


def recommend(source=None, **options):
    with fimsql.recommend(source, **options) as table:
        return records(table)


def test_baskets_that_hold_most_of_the_offers(con):
    baskets = brute.uneven_baskets(random.Random(0), 150, items=60)
    fill(con, baskets)
    rules = brute.rule_rows(brute.frequent(baskets, min_count=2, max_length=2), len(baskets), 0)
    with fimsql.recommend("sales", connection=con, **COLUMNS, min_count=2, top=2) as table:
        assert [row[2:] for row in table] == [offer for basket in baskets for offer in offers(basket, rules, [], 2)]
        assert sum(statement.step == "cutoffs" for statement in table._ws.statements) > 1


def test_each_item_s_companions(con, tmp_path):
    baskets = brute.uneven_baskets(random.Random(0), 200, items=20)
    fill(con, baskets)
    rules = brute.rule_rows(brute.frequent(baskets, min_count=5, max_length=2), len(baskets), 0)
    rows = recommend("sales", connection=con, **COLUMNS, per_item=True, top=3)
    assert list(rows[0]) == ["item", "rank", "companion", "count", "confidence", "adjusted_lift"]
    assert [(row["companion"], [row["item"]], row["confidence"]) for row in rows] == [
        offer for item in range(20) for offer in offers([item], rules, [], 3)
    ]
    with fimsql.mine("sales", connection=con, **COLUMNS, min_count=5, max_length=3) as found:
        found.rules(0, adjust=True).write(tmp_path / "rules.csv")
    assert recommend(rules=tmp_path / "rules.csv", per_item=True, top=3) == list(map(pytest.approx, rows))


@pytest.mark.parametrize("seed", range(3))
def test_a_history_is_only_of_earlier_baskets(con, seed):
    baskets = brute.uneven_baskets(random.Random(seed), 150, items=25)
    fill(con, baskets)
    options = {"customer": "nullif(basket % 3, 2)", "time": "-basket", "min_count": 1000, "top": 2}
    found = recommend("sales", connection=con, **COLUMNS, **options)
    for number, basket in enumerate(baskets):
        before = baskets[number + 3 :: 3] if number % 3 != 2 else []
        bought = Counter(item for earlier in before[:20] for item in earlier if item not in basket)
        habits = sorted((times for times in bought.values() if times > 1 or len(before) <= 8), reverse=True)
        rows = [row for row in found if row["basket"] == number]
        assert [row["bought_before"] for row in rows] == [bought[row["item"]] for row in rows] == habits[:2]


def test_baskets_that_are_ranked_in_slices_get_the_same_offers(con, monkeypatch):
    fill(con, brute.uneven_baskets(random.Random(0), 150, items=25))
    options = {"connection": con, "customer": "nullif(basket % 3, 2)", "min_count": 3, **COLUMNS}
    whole = recommend("sales", **options)
    monkeypatch.setattr(ranking, "_SLICE_LINES", 1)
    assert recommend("sales", **options) == whole != []


def test_a_shopper_s_cart():
    options = {**SHOP, "cart": "pasta", "customer": "customer", "top": 3}
    usual, loyal = (recommend(**options, shopper=shopper) for shopper in ("nobody", "C0123"))
    assert usual[0]["item"] == "tomato sauce" and {"sardines", "marmalade"} < {row["item"] for row in loyal}
    assert loyal[0]["bought_before"] == 20
    # With no shopper the customer's column has no use, and a shopper cannot be found without it.
    assert recommend(**options) == recommend(**options | {"customer": None})
    with pytest.raises(fimsql.OptionError, match="shopper="):
        recommend(**options | {"customer": None}, shopper="C0123")


@pytest.mark.parametrize("saved", [False, True])
def test_each_segment_has_its_own_rules(tmp_path, saved):
    options = {"by": "store", "min_count": 20}
    if saved:
        with fimsql.mine(**SHOP, **options, max_length=2) as found:
            found.rules(0).write(tmp_path / "rules.csv")
        options = {"rules": tmp_path / "rules.csv"}
        carts = recommend(**options, cart="lemons", top=1)
        assert {row["store"]: row["item"] for row in carts}["Harbour"] == "salmon" and carts[0]["basket"] == 1
    rows = recommend(**SHOP, **options, fill=True)
    alone = recommend(**SHOP, where="store = 'Harbour'", min_count=20, fill=True)
    assert [row for row in rows if row.pop("store") == "Harbour"] == alone
    assert recommend(**SHOP, **options, holdout=True)[0]["hit_rate"] > 0.4


def test_a_category_can_be_the_reason(tmp_path):
    tree = fimsql.Taxonomy(PRODUCTS, ["category"])
    rows = recommend(**SHOP, taxonomy=tree, fill=True)
    assert any("=" in row["because"][0] for row in rows if row["because"])
    assert not any("=" in row["item"] for row in rows)
    assert 0.5 < recommend(**SHOP, taxonomy=tree, holdout=True)[0]["hit_rate"] < 0.75
    with fimsql.mine(**SHOP, taxonomy=tree, max_length=2, antecedent="category") as found:
        found.rules().write(path := tmp_path / "rules.csv")
    (first,) = recommend(rules=path, taxonomy=tree, cart="muffin", top=1)
    assert first["because"] == ["category=pastries"]


def test_huge_baskets_teach_nothing_but_get_offers(con):
    fill(con, [[1, 2, 9000]] * 50 + [list(range(5000))] * 6)
    for options in ({}, {"min_count": 5}):
        with fimsql.recommend("sales", connection=con, **COLUMNS, **options) as table:
            assert [row[2] for row in table] == [9000] * 6 and "Left out: 6 baskets" in table.summary


@pytest.mark.slow
def test_journey(shared):
    journey = {"basket": "basket_id", "item": "product_id", "time": "transaction_timestamp", "customer": "household_id"}
    rows = recommend(shared / "journey_transactions.parquet", holdout=True, **journey)
    methods = {row["method"]: row for row in rows}
    assert methods["rules without history"]["hit_rate"] >= max(0.07, methods["cosine"]["hit_rate_lower"])
    assert methods["rules"]["hit_rate_lower"] > methods["buy again"]["hit_rate_upper"]


@pytest.mark.parametrize(
    ("text", "time", "expected"),
    [
        ("#9,a,,tea\n#10,a,,mug\n", None, [("#10", "tea")]),
        ("1,a,2024-01-01,tea\n2,a,,mug\n3,a,2024-01-03,jam\n", "day", [(3, "tea")]),
    ],
)
def test_a_history_holds_nothing_that_may_be_later(tmp_path, text, time, expected):
    (tmp_path / "a.csv").write_text(f"order,who,day,item\n{text}")
    with fimsql.recommend(tmp_path / "a.csv", basket="order", item="item", customer="who", time=time) as offers:
        assert [(row[0], row[offers.columns.index("item")]) for row in offers] == expected


def test_companions_by_adjusted_lift(con):
    """Item 0 is in half of the baskets, so it is every item's surest companion. 400 and 401 are really linked."""
    rng = random.Random(0)
    baskets = brute.uneven_baskets(rng, 3000, 60, links=[((400, 401), 60), ((400,), 150)])
    baskets = [sorted({*basket, 0}) if rng.random() < 0.5 else basket for basket in baskets]
    fill(con, baskets)
    sales = fimsql.Source("sales", connection=con, basket="basket", item="item")
    surest = {row["item"]: row for row in records(fimsql.recommend(sales, per_item=True, top=1))}
    count, expected, _ = brute_statistics.like_for_like(baskets, [400], [0])
    assert surest[400]["companion"] == 0 and surest[400]["adjusted_lift"] == pytest.approx(count / expected)
    lifted = records(fimsql.recommend(sales, per_item=True, top=1, sort="adjusted_lift"))
    assert {row["item"]: row["companion"] for row in lifted}.items() >= {400: 401, 401: 400}.items() and len(lifted) < 6
    one_customer = "if(basket IN (SELECT basket FROM sales WHERE item = 401 ORDER BY basket LIMIT 40), -1, basket)"
    habits = fimsql.recommend(sales, per_item=True, sort="adjusted_lift", customer=one_customer)
    assert not [row for row in habits if row[0] >= 400]
    saved = fimsql.rules(sales, 0, min_count=30, max_length=2, adjust=True)
    again = records(fimsql.recommend(rules=saved, per_item=True, top=1, sort="adjusted_lift"))
    assert [row for row in again if row["item"] >= 400] == [row for row in lifted if row["item"] >= 400]
    with pytest.raises(fimsql.SourceError, match="adjust=True"):
        fimsql.recommend(rules=fimsql.rules(sales), per_item=True, sort="adjusted_lift")
    with pytest.raises(fimsql.OptionError, match="per_item=True"):
        fimsql.recommend(sales, sort="adjusted_lift")


def test_a_mistyped_item_of_a_cart_gets_a_suggestion():
    baskets = [["Coffee", "Cake"]] * 9 + [["Tea"]] * 9
    with fimsql.recommend(baskets, cart=["coffee", "Tea"]) as offers:
        assert "No rule starts from 'coffee'. Did you mean 'Coffee'?" in offers.notes
        assert "No rule starts from 'Tea'." in offers.notes
