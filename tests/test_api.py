"""One way to ask, and one kind of answer."""

import gc
import inspect
import random
from collections import Counter
from itertools import combinations

import duckdb
import pandas
import pytest
from conftest import ROOT, fill, records, run, work_tables

import fimsql
from fimsql.cli import cli

SHOP = ROOT / "datasets" / "shop.csv"
ROLES = {"basket": "order_id", "item": "product", "customer": "customer", "time": "time", "value": "amount"}
ROWS = {"basket": "basket", "item": "item"}
QUESTIONS = {
    "itemsets": {},
    "rules": {},
    "findings": {"max_length": 2},
    "profile": {},
    "items": {},
    "cover": {"containing": "gin"},
    "compare": {"between": "month(time) > 6"},
    "substitutes": {},
    "recommend": {"cart": "gin"},
    "sequences": {"max_length": 1},
    "next": {"max_length": 2, "top": 3},
    "score": {"rules": pandas.DataFrame({"antecedent": [["gin"]], "consequent": [["tonic"]]})},
}


@pytest.fixture(scope="module")
def shop():
    return fimsql.Source(SHOP, **ROLES)


@pytest.mark.parametrize("name", QUESTIONS)
def test_every_question_takes_the_source_and_gives_a_table(shop, name):
    with getattr(fimsql, name)(shop, **QUESTIONS[name]) as table:
        assert isinstance(table, fimsql.Table) and isinstance(table.notes, list)
        first = table.summary.splitlines()[0]
        assert first in repr(table) and first in table._repr_html_()
        assert table.head(2).fetchall() == table.fetchall()[:2]
        rows = table.fetchall()
    if name not in ("profile", "score"):
        flags = [part for option, value in (ROLES | QUESTIONS[name]).items() for part in (flag(option), value)]
        assert len(run(name, SHOP, *flags).stdout.splitlines()) == 1 + len(rows)


def flag(option):
    return f"--{option.replace('_', '-')}"


@pytest.mark.parametrize("name", [*QUESTIONS, "report"])
def test_python_has_every_option_of_the_command(name):
    """But for those of the output, and those that Python groups in an object."""
    grouped = {*vars(fimsql.File("")), "column", "bin", "separator", "level", "db"}
    grouped |= {each for method in (fimsql.SON(), fimsql.Toivonen(), fimsql.Sample()) for each in vars(method)}
    output = {"format", "output", "into", "replace", "append", "verbose"}
    options = {option.name for option in cli.commands[name].params} - grouped - output
    assert options <= inspect.signature(getattr(fimsql, name)).parameters.keys()


def test_a_keyword_wins_over_the_source(shop):
    assert "customers" in fimsql.rules(shop).columns and "customers" not in fimsql.rules(shop, customer=None).columns
    by_code = fimsql.Source(shop, item="product_id")
    assert fimsql.items(by_code, top=1).fetchall()[0][0].startswith("P0") and shop.options["item"] == "product"
    assert "customers" not in fimsql.itemsets(shop, method="sample", min_support=0.2).columns
    assert "order_id" in fimsql.sql("rules", shop)


def test_a_request_that_cannot_be_met_is_refused_but_a_source_may_have_it(shop):
    with pytest.raises(fimsql.OptionError, match="`by=` does not apply"):
        fimsql.items(shop, by="store")
    assert fimsql.items(fimsql.Source(shop, by="store")).fetchall() == fimsql.items(shop).fetchall()


def test_a_column_that_is_passed_over_is_no_attribute():
    frame = pandas.DataFrame({"day": ["mon", "mon"], "who": ["ann", "ann"], "colour": ["red", "red"]})
    source = fimsql.Source(frame, layout="attributes", time="day", customer="who")
    assert [row[0] for row in fimsql.items(source)] == ["colour=red"]


def test_a_misspelt_keyword_is_named(shop):
    with pytest.raises(TypeError, match=r"rules\(\) takes no keyword 'min_suport'. Did you mean 'min_support'"):
        fimsql.rules(shop, min_suport=0.1)


def test_a_source_shows_no_password():
    source = fimsql.Source("SELECT decrypt(a, 'hunter2') FROM t", connection="postgresql://u:hunter2@h/d", item="sku")
    assert repr(source) == "Source(<str>, connection=<str>, item='sku')"


def test_a_misspelt_item_shows_with_the_table_and_only_with_that_one(shop):
    found = fimsql.mine(shop, customer=None, value=None)
    table = found.findings(containing="<pastta>")
    assert "Note: No basket holds '<pastta>'. Did you mean 'pasta'" in repr(table)
    assert "No basket holds &#x27;&lt;pastta&gt;" in table._repr_html_()
    assert not found.rules().notes and table.notes[0] in found.notes


def test_closing_a_table_closes_nothing_else(con):
    fill(con, [[1, 2]] * 30 + [[3]] * 30)
    found = fimsql.mine("sales", connection=con, **ROWS)
    with found.findings() as findings, found.rules() as rules:
        assert len(findings) == 1
        first = rules.head(1)
    assert len(first) == 1 and len(found.rules()) == 2
    assert repr(rules) == "<a closed table of rules>" and rules._repr_html_() is None
    with pytest.raises(fimsql.FimsqlError, match="closed"):
        rules.fetchall()
    found.close()
    assert not work_tables(con) and "closed" in repr(first)


def test_the_table_of_one_call_owns_its_work_tables(con):
    fill(con, [[1, 2]] * 3)
    with fimsql.rules("sales", connection=con, **ROWS) as rules:
        assert len(rules) == 2 and work_tables(con)
    assert not work_tables(con)
    assert len(fimsql.rules("sales", connection=con, **ROWS).head(1)) == 1
    gc.collect()
    fimsql.items("sales", connection=con, **ROWS).close()
    assert not work_tables(con)


def test_a_forgotten_table_and_a_profile_leave_the_file_free(tmp_path):
    with duckdb.connect(path := tmp_path / "shop.duckdb") as con:
        fill(con, [[1, 2]] * 3)
    source = fimsql.Source("sales", connection=path, **ROWS)
    profile = fimsql.profile(source)
    assert len(fimsql.rules(source)) == 2
    gc.collect()
    duckdb.connect(path).close()
    assert profile.fetchall() == profile.supports


def test_lists_as_text():
    rules = fimsql.rules([[1, 2, 3]] * 2, min_length=3).df(join=" + ")
    assert sorted(rules.groupby("antecedent").size().index) == ["1 + 2", "1 + 3", "2 + 3"]
    events = pandas.DataFrame({"customer": [1, 1, 1], "time": [1, 1, 2], "item": ["a", "b", "c"]})
    assert list(fimsql.sequences(events, min_count=1, min_length=3).df(join="+").sequence) == ["a+b -> c"]
    assert list(fimsql.rules([[1], [2]]).df(join="+").antecedent) == []


@pytest.mark.parametrize("seed", range(16))
def test_a_higher_threshold_or_a_shorter_length_needs_no_new_search(con, seed):
    rng = random.Random(seed)
    fill(con, [rng.sample(range(7), rng.randint(1, 6)) for _ in range(12)] * 3)
    source = fimsql.Source("sales", connection=con, **ROWS, by=rng.choice([None, "basket % 3 = 0"]))
    narrower = rng.choice([{"min_count": 7}, {"max_length": 2}, {"min_support": 0.3, "max_length": 3}])
    kind = rng.choice([{}, {"closed": True}, {"maximal": True}, {"containing": 1}, {"min_length": 2}])
    found = fimsql.mine(source, min_count=2, **kind if "containing" in kind else {})
    passes = sum(statement.step == "families" for statement in found.statements)
    fresh = {"min_count": 2} | narrower | kind
    assert found.itemsets(**narrower, **kind).fetchall() == fimsql.itemsets(source, **fresh).fetchall()
    for test in ({}, {"significant": 0.9}):
        assert found.rules(**narrower, **kind, **test).fetchall() == fimsql.rules(source, **fresh, **test).fetchall()
    assert passes == sum(statement.step == "families" for statement in found.statements) > 0


def test_a_result_cannot_go_deeper_than_it_was_mined():
    found = fimsql.mine([[1, 2, 3]] * 4 + [[1, 2]] * 2, min_count=3, max_length=2)
    for deeper in ({"min_count": 2}, {"min_support": 0.1}, {"max_length": 3}):
        with pytest.raises(fimsql.OptionError, match="Mine again"):
            found.itemsets(**deeper)
    maximal = fimsql.mine([[1, 2, 3]] * 4 + [[1, 2]] * 2, min_count=3, maximal=True)
    assert [row[0] for row in maximal.itemsets(min_count=5)] == [[1, 2]]


def test_min_length(shop, con):
    baskets = [random.Random(seed).sample(range(9), 5) for seed in range(40)]
    counts = Counter(itemset for basket in baskets for itemset in combinations(sorted(basket), 4))
    top = fimsql.itemsets(baskets, min_length=4, top=5)
    assert [row["count"] for row in records(top)] == [n for _, n in counts.most_common(5)]
    fill(con, baskets)
    script = fimsql.sql("itemsets", "sales", min_count=1, min_length=4, max_length=4, as_="select", **ROWS)
    assert {tuple(row[0]): row[2] for row in con.sql(script).fetchall()} == counts
    plain = fimsql.Source(shop, value=None)
    assert {len(row[0]) for row in fimsql.findings(plain, min_length=3)} == {2}
    assert {len(row[3]) for row in fimsql.recommend(plain, cart=["pasta", "parmesan"], min_length=3)} == {2}
    assert {row[1] for row in fimsql.sequences(plain, min_length=2, top=3)} == {2}
    assert {sum(map(len, row[0])) for row in fimsql.next(plain, min_length=3, max_length=3, min_count=30)} == {2}
    with pytest.raises(fimsql.OptionError, match="is more than"):
        fimsql.rules(plain, min_length=3, max_length=2)


def test_across_applies_to_rules(con):
    fill(con, [[1, 2, 11]] * 3)
    found = fimsql.mine("sales", connection=con, across="item // 10", **ROWS)
    sides = sorted((row[0], row[1]) for row in found.rules(max_consequent_length="all"))
    assert sides == [([1], [11]), ([1, 2], [11]), ([2], [11]), ([11], [1]), ([11], [1, 2]), ([11], [2])]
    with pytest.raises(fimsql.OptionError, match="does not apply to itemsets"):
        found.itemsets()


def test_containing_wants_all_of_its_items_on_substitutes_too():
    regulars = fimsql.Source(
        ROOT / "datasets/shop_regulars.csv", basket="order_id", item="product", customer="customer"
    )
    assert len(fimsql.substitutes(regulars, containing=["oat milk", "whole milk"])) == 1
    assert not fimsql.substitutes(regulars, containing=["oat milk", "butter"])


def test_out_of_memory_gives_advice_that_the_command_can_take():
    sales = "SELECT range // 20 AS basket, md5(CAST(range AS VARCHAR)) AS item FROM range(3000000)"
    advice = run("findings", sales, "--basket", "basket", "--item", "item", "--memory-limit", "10MB", status=1).stderr
    assert "Raise --memory-limit, lower --max-length" in advice and "--min-support" not in advice


@pytest.mark.parametrize("name", ["chess.dat", "mushroom.dat"])
@pytest.mark.slow
def test_a_report_on_dense_data_needs_no_threshold(shared, tmp_path, name):
    report = fimsql.report(shared / name, tmp_path / "page.html")
    assert "as a budget needs" in report.summary
    assert 'class="card"' in (tmp_path / "page.html").read_text()


def test_a_table_is_saved_while_others_from_its_file_are_in_use(tmp_path):
    with duckdb.connect(path := tmp_path / "shop.duckdb") as con:
        fill(con, [[1, 2]] * 3)
    source = fimsql.Source("sales", connection=path, **ROWS)
    with fimsql.mine(source) as found, fimsql.items(source) as items, fimsql.rules(source) as rules:
        rules.save("rules")
        items.save("items")
        assert len(found.rules(adjust=True)) == len(fimsql.score(source, rules="rules")) == 2


def test_a_question_that_is_asked_again_has_its_notes_again(shop):
    found = fimsql.mine(shop, value=None, min_support=0.1)
    first, second = (found.rules(adjust=True, containing="psta").notes for _ in range(2))
    assert first == second and "No basket holds 'psta'" in first[0]


def test_a_report_leaves_a_bot_out_of_every_section_and_across_narrows_only_its_findings(con, tmp_path):
    fill(con, [[1, 2], [3, 14], [5]] * 100 + [[7777, 8888]] * 900)
    options = {"customer": "if(basket < 300, basket // 3, -1)", "across": "item // 10", "connection": con, **ROWS}
    report = fimsql.mine("sales", **options).report(tmp_path / "page.html")
    assert report == "1 finding and 4 rules" == fimsql.report("sales", tmp_path / "other.html", **options)
    shown = (tmp_path / "page.html").read_text().partition("<script")[0]
    assert "300 baskets" in shown and "7777" not in shown
