"""The thresholds and pseudo-counts of the statistics, each tried on both sides of its edge. The data is made up."""

import random

import brute
import brute_statistics
import pytest
from conftest import fill, records

import fimsql
from fimsql.analysis.distinct import Link, Picker
from fimsql.analysis.ranges import of_one_range
from fimsql.baskets import dataset
from fimsql.baskets.codes import encode
from fimsql.baskets.stock import Stock
from fimsql.spec.source import SourceSpec
from fimsql.spec.thresholds import Support

SALES = {"source": "sales", "basket": "basket", "item": "item"}


@pytest.mark.parametrize(("buyers", "found"), [(4, 0), (5, 1)])
def test_a_finding_takes_five_customers(con, buyers, found):
    fill(con, [[1, 2]] * 3 * buyers + [[10 + at % 3, 20 + at // 3 % 3] for at in range(1500)])
    assert len(fimsql.findings(**SALES, connection=con, customer="basket // 3")) == found


@pytest.mark.parametrize(("both", "found"), [(1190, 0), (1210, 1)])
def test_a_finding_takes_an_adjusted_lift_of_a_fifth_more(both, found):
    """Chance would give 1,000 rows with both, so either count is significant by far."""
    rows = [("y", "y")] * both + [("y", None), (None, "y")] * (2000 - both) + [(None, None)] * both
    assert len(fimsql.findings([{"a": a, "b": b} for a, b in rows], layout="attributes")) == found


def test_gaps_in_stock(con):
    """0 is so popular that only a run's share of the time decides. For the rarer 1, only its missed sales do."""
    baskets = [[0, 1] if at % 10 == 0 else [0] for at in range(2000)]
    for item, start, length in [(0, 100, 19), (0, 300, 20), (1, 501, 109), (1, 1001, 119)]:
        for basket in baskets[start : start + length]:
            basket[:] = [each for each in basket if each != item]
    fill(con, baskets)
    spec = SourceSpec.of(SALES | {"connection": con, "time": "basket"})
    with dataset.opening(spec) as ws:
        data = dataset.read(ws, spec, Support())
        coded = encode(data.transactions, by_item=True)
        gaps = ws.fetch("db/relations:all", rows=Stock.of(ws, data.times, coded.lines()).gaps)
        ws.close()
    for item, length in [(0, 20), (1, 119)]:
        found = {at for code, _, low, high, _ in gaps if code == item + 1 for at in range(low, high)}
        assert found == brute_statistics.off_sale(baskets, range(len(baskets)), item) and len(found) == length


@pytest.mark.parametrize(("baskets", "heavy"), [(100, False), (101, True)])
def test_a_customer_is_left_out_at_over_ten_times_the_usual(con, baskets, heavy):
    customers = [min(at // 10, 50) for at in range(500 + baskets)]
    fill(con, [[1, 2]] * len(customers))
    summary = fimsql.findings(**SALES, connection=con, customer="least(basket // 10, 50)").summary
    assert ("Left out: 1 customer" in summary) == bool(brute_statistics.heavy_customers(customers)) == heavy


def test_whether_a_pair_differs_at_all_is_corrected_for_six_tests(con):
    alone = [((400,), 200), ((401,), 200)]

    def side(times):
        return brute.uneven_baskets(random.Random(0), 800, 10, [*alone, ((400, 401), times)])

    sides = [(side(20), side(times)) for times in range(40, 140, 5)]
    p_values = [brute_statistics.differing_p_value(each, 400, 401) for each in sides]
    first = next(at for at, p_value in enumerate(p_values) if p_value <= 0.05)
    assert 0.05 < p_values[first - 1] < 0.05 * 6
    for at in (first - 1, first):
        fill(con, sides[at][0] + sides[at][1])
        summary = fimsql.compare(**SALES, connection=con, between="basket >= 800", containing=[400, 401]).summary
        assert ("Of 1 pair tried, 1 differed" if at == first else "Of 1 pair tried, none differs") in summary


@pytest.mark.parametrize(("visits", "found"), [((100, 60, 30), 0), ((80, 60, 30), 1)])
def test_no_customer_has_over_half_of_the_chances_for_substitutes_to_meet(visits, found):
    """Each customer buys tea and coffee on alternate visits, so their chances go with their number of visits."""
    rows = [
        {"basket": f"{customer} {visit}", "customer": customer, "item": ("tea", "coffee")[visit % 2]}
        for customer, number in enumerate(visits)
        for visit in range(number)
    ]
    assert len(fimsql.substitutes(rows, basket="basket", item="item", customer="customer")) == found


@pytest.mark.parametrize(("own", "other", "joins"), [(6, 3, True), (6, 2.9, False), (40, 5, True), (40, 4.9, False)])
def test_an_item_joins_a_family_at_half_of_its_lift_or_at_five(own, other, joins):
    lifts = {(1, 2): own, (1, 3): other, (2, 3): other}
    links = [Link(at, 0, 0, 100, lift, 100, None, frozenset(pair)) for at, (pair, lift) in enumerate(lifts.items())]
    (finding,) = Picker(links, [], {}, 20, None).pick(links)
    assert finding.related == [3] * joins


def test_a_link_is_across_ranges_only_if_every_item_s_range_is_known():
    ranges = {1: frozenset({"mug", "red"}), 2: frozenset({"mug"}), 3: frozenset({"tea"})}
    antecedents = [[2], [3], [3, 2], [3, 9], [2, 9]]
    assert [of_one_range(ranges, 1, each) for each in antecedents] == [True, False, True, None, True]


@pytest.mark.parametrize(("loyalty", "weak"), [(0.9, False), (0.1, True)])
def test_a_habit_ranks_among_the_rules_by_the_pseudo_counts(con, loyalty, weak):
    """Rule n always holds, in n baskets, and offers item 1000 + n. So the habit's rank measures its score."""
    rng = random.Random(0)
    histories = [[[own if rng.random() < loyalty else rng.randrange(30)] for _ in range(30)] for own in range(30)]
    histories[0] = [[0 if visit % 3 == 0 else 100 + visit] for visit in range(30)]
    assert (0 < brute_statistics.correlation(histories) < 0.025) == weak
    fill(con, [basket for history in histories for basket in history])
    rules = [{"antecedent": [29], "consequent": [1000 + n], "count": n, "confidence": 1.0} for n in range(1, 100)]
    asked = {"rules": rules, "cart": 29, "customer": "basket // 30", "shopper": 0, "top": 100}
    scores = {1000 + n: brute_statistics.rule_score(n, n) for n in range(1, 100)}
    scores[0] = brute_statistics.habit_score(histories[0], 0, histories)
    offered = [int(row["item"]) for row in records(fimsql.recommend(**SALES, connection=con, **asked))]
    assert [scores[item] for item in offered] == sorted(scores.values(), reverse=True)
