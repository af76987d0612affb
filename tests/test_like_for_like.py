"""Adjusted lift and its test, against their definition and against data in which nothing is real."""

import random
from datetime import date, timedelta
from itertools import islice

import brute
import brute_statistics
import pandas
import pytest
from conftest import ROOT, fill, records, run

import fimsql
from benchmarks import nulls, shuffles
from fimsql.mining import tuning

SALES = {"source": "sales", "basket": "basket", "item": "item"}


@pytest.mark.parametrize("seed", range(6))
def test_against_the_definition(con, monkeypatch, seed):
    monkeypatch.setattr(tuning, "PAIRS_WORTH_LISTING", 0)
    rng = random.Random(seed)
    baskets = brute.uneven_baskets(rng, 250, rng.choice([25, 90]), [((20, 21), 40)])
    fill(con, baskets)
    within = [at % 3 for at in range(len(baskets))] if seed % 2 else None
    options = {"within": "basket % 3"} if within else {}
    # Excluded items still count in a basket's size.
    with fimsql.mine(**SALES, connection=con, min_count=12, max_length=2 + (seed < 4), exclude=0, **options) as found:
        rules = records(found.rules(0.3, adjust=True, max_consequent_length="all"))
        significant = records(found.rules(0.3, adjust=True, significant=0.5))
    assert significant
    for rule in rng.sample(rules, min(60, len(rules))) + significant:
        count, expected, variance = brute_statistics.like_for_like(
            baskets, rule["antecedent"], rule["consequent"], within
        )
        figures = [rule[name] for name in ("count", "expected", "adjusted_lift", "extra")]
        assert figures == pytest.approx([count, expected, count / expected, count - expected])
        if "p_value" in rule:
            assert rule["p_value"] == pytest.approx(
                brute_statistics.bennett(count - expected, variance), rel=1e-6, abs=0
            )


@pytest.mark.parametrize(
    ("per_day", "period_of", "named"),
    [
        (800, lambda day: day, "6 days"),
        (130, lambda day: day.isocalendar()[:2], "6 weeks"),
        (55, lambda day: (day.month, day.day > 15), "6 half-months"),
        (27, lambda day: day.month, "6 months"),
        (10, lambda day: (day.year, (day.month - 1) // 3), "6 quarters"),
    ],
)
@pytest.mark.variations
def test_periods_and_customers_against_the_definition(con, per_day, period_of, named):
    rng = random.Random(per_day)
    baskets = brute.uneven_baskets(rng, 4810, 25, [((20, 21), 300), ((22, 23, 24), 200)])
    # The last ten baskets have no time, and a fifth have no customer.
    days = [date(2024, 1, 1) + timedelta(at // per_day) if at < 4800 else None for at in range(len(baskets))]
    customers = [rng.randrange(150) if at % 5 else None for at in range(len(baskets))]
    fill(con, baskets, "lines")
    orders = {"basket": range(len(baskets)), "day": days, "card": pandas.array(customers)}
    con.register("orders", pandas.DataFrame(orders))
    source = fimsql.Source("FROM lines JOIN orders USING (basket)", connection=con, basket="basket", item="item")
    found = fimsql.rules(source, time="day", customer="card", min_count=150, adjust=True, significant=0.05)
    assert f"period ({named})" in found.summary and len(found) > 8
    periods = [day and period_of(day) for day in days]
    for rule in records(found):
        sides = rule["antecedent"], rule["consequent"]
        assert rule["expected"] == pytest.approx(brute_statistics.like_for_like(baskets, *sides, periods)[1])
        p_value = brute_statistics.link_p_value(baskets, *sides, periods, customers)
        assert rule["p_value"] == pytest.approx(p_value, rel=1e-6, abs=0)


def test_each_segment_has_periods_of_its_own_size(con):
    baskets = brute.uneven_baskets(random.Random(0), 3300, 25)
    fill(con, baskets)
    options = {"time": "basket % 3000 // 50", "min_count": 20, "max_length": 2, "adjust": True, "connection": con}
    rules = records(fimsql.rules(**SALES, by="basket < 3000", **options))
    for large, own in ((True, baskets[:3000]), (False, baskets[3000:])):
        rule = next(rule for rule in rules if rule["basket < 3000"] == large)
        periods = [at // 1000 for at in range(len(own))]
        expected = brute_statistics.like_for_like(own, rule["antecedent"], rule["consequent"], periods)[1]
        assert rule["expected"] == pytest.approx(expected)


@pytest.mark.parametrize(("his", "passes"), [(40, True), (41, False)])
def test_no_customer_has_over_half_of_a_rule_s_baskets(con, his, passes):
    fill(con, [[1, 2]] * (his + 40) + [[3, 4]] * 40_000)
    options = {"connection": con, "customer": f"if(basket < {his}, -1, basket // 5)", "min_count": 9, "containing": 1}
    assert bool(len(fimsql.rules(**SALES, significant=0.5, **options))) == passes


def test_a_bot_is_left_out_of_what_is_expected(con):
    baskets = brute.uneven_baskets(random.Random(0), 3000, 30, [((20, 21), 100)])
    options = {"connection": con, "customer": "if(basket < 3000, basket % 400, -1)", "min_count": 30, "max_length": 2}
    fill(con, baskets)
    without = fimsql.rules(**SALES, adjust=True, **options).fetchall()
    fill(con, baskets + [[99]] * 5000)
    found = fimsql.mine(**SALES, **options)
    rules = found.rules(adjust=True)
    assert (
        rules.fetchall() == without
        and "Left out: 1 customer with far more baskets than the rest, 5,000" in rules.summary
    )
    assert found.baskets == 8000 and "Left out" not in found.rules().summary


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.slow
def test_what_is_planted_among_launches_seasons_regulars_and_a_bot_is_found_and_nothing_else(con, seed):
    rng = random.Random(seed)
    planted = [((3, 40), 500), ((60, 61), 200), ((100, 150), 90)]
    baskets = brute.uneven_baskets(rng, 12_000, 200, planted)
    customers = [rng.randrange(900) for _ in baskets]
    for at, basket in enumerate(baskets):
        month = at // 1000
        basket += [item for item in (300, 301, 302) if month >= 9 and rng.random() < 0.15]  # launched together
        basket += [item for item in (310, 311) if rng.random() < (0.25 if month in (5, 6) else 0.01)]  # for summer
        basket += [320, 321] * (month >= 10 and rng.random() < 0.06)  # a real link, between two late launches
        basket += [330 + 2 * customers[at], 331 + 2 * customers[at]] * (customers[at] < 4)  # each regular's habit
    baskets, customers = [*baskets, *[[rng.randrange(200)] for _ in range(9000)]], customers + [-1] * 9000
    fill(con, baskets, "lines")
    days = [date(2025, 1 + at % 12_000 // 1000, 1 + at % 28) for at in range(len(baskets))]
    con.register("orders", pandas.DataFrame({"basket": range(len(baskets)), "day": days, "card": customers}))
    shop = fimsql.Source("FROM lines JOIN orders USING (basket)", connection=con, basket="basket", item="item")
    real = {frozenset(link) for link, _ in planted} | {frozenset((320, 321))}
    assert len(fimsql.findings(shop, max_length=2)) > len(real) + 2
    told = fimsql.Source(shop, time="day", customer="card")
    for table in (fimsql.findings(told), fimsql.rules(told, 0, significant=0.05, min_count=10, max_length=2)):
        assert {frozenset(row[0] + row[1]) for row in table} == real


@pytest.mark.parametrize("baskets", [1200, 5500])
def test_a_season_shorter_than_a_period_is_no_link(con, baskets):
    rng = random.Random(baskets)
    year = brute.uneven_baskets(rng, baskets, 20, [((30, 31), 60)])
    for basket in year[-baskets // 12 :]:
        basket += [item for item in (100, 101) if rng.random() < 0.6]
    fill(con, year)
    shop = fimsql.Source(**SALES, connection=con)
    assert len(fimsql.findings(shop)) == 2
    dated = fimsql.Source(shop, time=f"DATE '2025-01-01' + CAST(basket * 365 // {baskets} AS INTEGER)")
    for table in (fimsql.findings(dated), fimsql.rules(dated, significant=0.05, max_length=2)):
        assert {frozenset(row[0] + row[1]) for row in table} == {frozenset((30, 31))}


def test_two_bots_do_not_hide_each_other(con):
    fill(con, brute.uneven_baskets(random.Random(0), 900, 20) + [[1, 2]] * 4000)
    customer = "if(basket < 900, basket % 30, -1 - basket % 2)"
    assert "Left out: 2 customers" in fimsql.findings(**SALES, connection=con, customer=customer).summary


def test_a_guard_that_has_little_to_go_on_says_so(con):
    fill(con, brute.uneven_baskets(random.Random(0), 2000, 20, [((30, 31), 60)]))
    shop = fimsql.Source(**SALES, connection=con)
    found = fimsql.findings(shop, customer="basket % 3")
    assert (
        not len(found) and "fewer than 10 customers, which" in found.summary and "habits would explain" in found.summary
    )
    found = fimsql.findings(shop, customer="if(basket < 1000, -1, basket)", by="basket < 1000")
    assert "fewer than 10 customers in 1 segment" in found.summary and "Left out" not in found.summary
    assert "blank in 500 baskets" in fimsql.findings(shop, time="if(basket >= 500, basket, NULL)").summary
    with pytest.raises(fimsql.SourceError, match="blank in every basket"):
        fimsql.findings(shop, time="nullif(basket, basket)")


def test_groceries(shared):
    with fimsql.mine(shared / "groceries.csv", layout="baskets", min_count=40) as found:
        rules = {(*row["antecedent"], *row["consequent"]): row for row in records(found.rules(adjust=True))}
    for items, figures in {
        ("other vegetables", "whole milk"): (736, 1.5136, 685.1389, 1.0742),
        ("root vegetables", "other vegetables"): (466, 2.2466, 340.2448, 1.3696),
        ("citrus fruit", "root vegetables", "other vegetables"): (102, 3.0296, 68.9709, 1.4789),
        ("liquor", "bottled beer"): (46, 5.2406, 7.3549, 6.2544),
    }.items():
        assert tuple(round(rules[items][name], 4) for name in ("count", "lift", "expected", "adjusted_lift")) == figures


def test_baskets_of_one_size_are_one_stratum():
    rng = random.Random(0)
    with fimsql.mine([rng.sample(range(9), 3) for _ in range(300)] + [[0, 1, 2]] * 60, min_count=5) as found:
        rules = records(table := found.rules(adjust=True, significant=0.05))
        assert "sizes hardly vary" in table.summary
        fisher = records(found.rules(significant=0.05, test="fisher"))
    assert rules and [rule["p_value"] for rule in rules] == [rule["p_value"] for rule in fisher]
    assert [rule["adjusted_lift"] for rule in rules] == pytest.approx([rule["lift"] for rule in rules])


def test_a_season_explains_a_link(con):
    rng = random.Random(1)
    baskets = brute.uneven_baskets(rng, 4000, 40)
    for basket in baskets[:800]:
        basket += [item for item in (100, 101) if rng.random() < 0.5]
    fill(con, baskets)
    with fimsql.mine(**SALES, connection=con, min_count=30, max_length=2) as found:
        assert {(*row[0], *row[1]) for row in found.rules(significant=0.05)} == {(100, 101), (101, 100)}
        assert not found.rules(significant=0.05, within="basket < 800").fetchall()


def test_large_baskets_fool_fisher_alone(con):
    fill(con, brute.uneven_baskets(random.Random(2), 3000))
    with fimsql.mine(**SALES, connection=con, min_count=20, max_length=2) as found:
        assert len(found.rules(significant=0.05, test="fisher")) > 100
        assert not found.rules(significant=0.05).fetchall()


@pytest.mark.parametrize(
    ("options", "remedy"),
    [(["--sort", "extra"], "--adjust"), (["--test", "fisher"], "--significant"), (["--within", "mnth"], "mnth")],
)
def test_refusals(options, remedy):
    shop = ["datasets/shop.csv", "--basket", "order_id", "--item", "product"]
    assert remedy in run("rules", *shop, *options, status=1, cwd=ROOT).stderr


@pytest.mark.parametrize(
    ("name", "null"),
    [
        *(("Groceries_dataset.csv", null) for null in nulls.NULLS),
        pytest.param("Online Retail", "within weeks, with a bot and a regular", marks=pytest.mark.slow),
        pytest.param("Journey", "within weeks, with a bot and a regular", marks=pytest.mark.slow),
    ],
)
def test_nothing_is_found_where_nothing_is_real(shared, name, null):
    for source in nulls.permuted(name, null, seeds=2 if name.endswith(".csv") else 1, folder=shared):
        assert not [question for question in nulls.QUESTIONS if len(nulls.ask(question, name, source))]


@pytest.mark.parametrize("name", ["BreadBasket", "Groceries"])
def test_shuffled_items_give_nothing_with_no_time_or_customer(shared, name):
    for data in islice(shuffles.shuffles(name, shared), 3):
        with fimsql.mine(**data, min_count=shuffles.SETS[name][1], max_length=3) as found:
            assert not (len(found.rules(significant=0.05)) or len(found.findings()))
