"""The report: what its HTML says, and what it does in a browser."""

import html
import re
import shutil
import sys

import pytest
from conftest import ROOT, need, run

import fimsql
from fimsql.output.report import page as writer
from fimsql.output.report.patterns import percent
from fimsql.spec.errors import FimsqlError, OptionError

SHOP = ROOT / "datasets" / "shop.csv"
PARTY = [["plates", "cups"]] * 48 + [["plates"]] * 2 + [["cups"]] * 92 + [["soap"]] * 858
AWKWARD = ["</script>", "<b>", "{{ 1 }}", "<i>x</i>", "&amp;", '" id="x', "%{x}<br>", "$a$", "<!--", "__proto__", "10"]


@pytest.fixture(autouse=True)
def plotly():
    need("plotly", "plotly")


@pytest.fixture
def report(tmp_path):
    def write(source, rules=None, **options):
        with fimsql.mine(source, **options) as found:
            found.report(tmp_path / "report.html", **(rules or {}))
        return tmp_path / "report.html"

    return write


def words(path):
    """What a reader sees without JavaScript."""
    body = path.read_text("utf-8").partition("<body>")[2].partition("<script>")[0]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", body)).split())


def test_a_rule_and_its_mirror_are_one_sentence(report):
    text = words(report(PARTY))
    assert "2 rules found in 1,000 baskets" in text
    assert "48 of 50 baskets with plates also had cups: 96%, against 14% usually." in text
    assert "The other way round: 48 of 140, or 34%." in text
    assert "96% 6.9× 48 +41" in text  # noqa: RUF001
    assert text.count("also had") == 1


def test_a_mirror_under_the_threshold_is_not_shown(report):
    text = words(report(PARTY, {"min_confidence": 0.5}))
    assert "plates → cups" in text
    assert "other way round" not in text
    assert "min_confidence = 0.5" in text


@pytest.mark.parametrize(
    ("share", "text"), [(1, "100%"), (0.996, "99.6%"), (0.99996, "99.996%"), (0.5, "50%"), (0.0004, "0.04%")]
)
def test_rounding_never_turns_nearly_all_into_all(share, text):
    assert percent(share) == text


def test_labels_values_customers_and_segments(report, con):
    con.execute(
        """CREATE TABLE sales AS SELECT b, store, code, name, amount::DECIMAL(9, 2) AS amount, b % 2 AS who
        FROM range(12) AS t(b), (VALUES ('<u>'), (NULL)) AS s(store),
        (VALUES (1, 'mug', 100), (2, 'mug', 1.5)) AS i(code, name, amount)"""
    )
    options = {"basket": "b", "item": "code", "label": "name", "value": "amount", "customer": "who", "by": "store"}
    text = words(report("sales", {"measure": "phi", "min_confidence": 0}, connection=con, **options))
    assert text.count("12 of 12 baskets with mug (1) also had mug (2): 100%, against 100% usually.") == 2
    for expected in ("store: <u> Only 2 customers", "store: (none)", "18.00 2", "value of 1,200.00", "Phi"):
        assert expected in text
    assert "min_confidence = 0 " in text


def test_an_estimate_says_so(report):
    text = words(report(PARTY * 30, min_support=0.04, method=fimsql.Sample(epsilon=0.02)))
    assert "These figures are estimates. They come from a random sample of all 30,000 baskets" in text
    assert "sampled baskets with plates" in text


def test_no_rules(report):
    text = words(report(PARTY, min_support=0.99))
    assert "No rules found in 1,000 baskets" in text
    assert "The highest support is 0.858" in text


def test_many_rules_are_cut_and_it_says_so(report):
    text = words(report([list(range(10))] * 2))
    assert "5,110 rules found in 2 baskets. This page shows only the first 2,000." in text
    assert text.count("also had") + text.count("other way round") == 2000


@pytest.mark.parametrize(
    ("most", "top", "shares"), [(60, None, [20] * 3), (60, 500, [20] * 3), (20, None, [10, 10, 0])]
)
def test_segments_share_the_room(report, monkeypatch, most, top, shares):
    monkeypatch.setattr(writer, "MOST_RULES", most)
    path = report(SHOP, {"top": top}, basket="order_id", item="product", by="store")
    rows = re.findall(r'(?s)<tr data-segment="(\d)".*?(→|⇄)', path.read_text("utf-8"))
    assert [sum(1 + (arrow == "⇄") for at, arrow in rows if int(at) == place) for place in range(3)] == shares
    assert ("leaves out the 1 smallest segment" in words(path)) == (0 in shares)


def test_command(tmp_path):
    path = tmp_path / "out.html"
    options = ["--basket", "order_id", "--item", "product", "--where", "store = 'Harbour'", "--sort", "lift"]
    done = run("report", SHOP, *options, "--top", 7, "-o", path)
    assert f"7 rules in {path}." in done.stderr
    text = words(path)
    for expected in (
        "only the top 7 were asked for.",
        "Read from shop.csv.",
        "where = store = 'Harbour'",
        "Ordered by lift",
    ):
        assert expected in text
    assert str(SHOP.parent) not in text


def test_bad_destinations_lose_nothing(tmp_path):
    (source := tmp_path / "baskets.html").write_text("a,b\na,b\n")
    (other := tmp_path / "rules.csv").write_text("kept")
    for path, message in (
        (source, "is an input"),
        (other, "End its name in .html"),
        (tmp_path / "no/r.html", "folder"),
    ):
        assert message in run("report", source, "--layout", "baskets", "-o", path, status=1).stderr
    assert (source.read_text(), other.read_text()) == ("a,b\na,b\n", "kept")


def test_a_failure_keeps_the_old_report(report):
    before = (path := report(PARTY)).read_bytes()
    with pytest.raises(OptionError):
        report(PARTY, {"sort": "nothing"})
    assert path.read_bytes() == before


def test_the_extra_is_named(report, monkeypatch):
    monkeypatch.setitem(sys.modules, "plotly", None)
    with pytest.raises(FimsqlError, match=r"\[report\] extra"):
        report(PARTY)


@pytest.fixture(scope="module")
def browser():
    need("playwright", "playwright")
    need(bool(chromium := shutil.which("chromium") or shutil.which("google-chrome")), "Chromium")
    from playwright.sync_api import sync_playwright

    quiet = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=[*quiet, "--disable-sync", "--no-first-run"])


@pytest.fixture
def visit(browser):
    """Opens a report, and afterwards checks that it raised no error and asked for nothing but itself."""
    page, problems = browser.new_page(), []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.on("request", lambda request: request.is_navigation_request() or problems.append(request.url))

    def open_at(path, width=1200):
        page.set_viewport_size({"width": width, "height": 900})
        page.goto(path.as_uri())
        return page

    yield open_at
    page.close()
    assert problems == []


def texts(page, selector):
    return page.locator(selector).all_text_contents()


@pytest.mark.browser
def test_searching_sorting_and_segments(report, visit):
    page = visit(report(SHOP, basket="order_id", item="product_id", label="product", by="store", customer="customer"))
    assert page.locator(".card").count() == 6
    assert page.locator("#patterns tbody tr").count() == 10
    page.click("#more")
    assert page.locator("#patterns tbody tr").count() == 30

    dots = page.locator("#scatter .point").count()
    page.select_option("#segment", label="store: Harbour")
    assert 0 < page.locator("#scatter .point").count() < dots
    assert "salmon" in texts(page, "#graph .ytick")
    assert all("store: Harbour" in tags for tags in texts(page, ".tags"))

    page.fill("#search", "SALMON  dill")
    titles = texts(page, "#patterns .title")
    assert titles
    assert all("salmon" in title and "dill" in title for title in titles)
    for falling in (True, False):
        page.get_by_role("button", name="Baskets").first.click()
        counts = [int(count) for count in texts(page, "td[data-title=Baskets]")]
        assert counts == sorted(counts, reverse=falling) != counts[::-1]
    page.fill("#search", "unicorn")
    assert page.inner_text("#matches") == "No pattern on this page has that item."


@pytest.mark.browser
def test_names_stay_text(report, visit):
    page = visit(report([[name, f"{name}!"] for name in AWKWARD] * 10))
    names = {*AWKWARD, *(f"{name}!" for name in AWKWARD)}
    assert set(texts(page, "#graph .ytick")) == names
    page.click("#more")
    assert set(texts(page, "#patterns .title b")) == names
    assert page.locator("b *, #x").count() == 0

    for chart, mark in (("graph", ".js-line"), ("scatter", ".point")):
        page.locator(f"#{chart}").scroll_into_view_if_needed()
        box = page.locator(f"#{chart} {mark}").first.bounding_box()
        page.mouse.move(box["x"] + box["width"] - 4, box["y"] + box["height"] / 2)
        page.wait_for_selector(f"#{chart}-caption .sentence")
        left, right = texts(page, f"#{chart}-caption b")
        assert left in AWKWARD
        assert right == f"{left}!"


@pytest.mark.browser
def test_long_names_fit_a_phone(report, visit):
    page = visit(report([["W" * 200, "long name " * 20]] * 10 + [["other"]] * 30), width=360)
    assert page.locator(".card").count() == 1
    assert page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.browser
def test_rules_with_no_link_are_not_highlighted(report, visit):
    page = visit(report([["a", "b"]] * 20))
    assert not page.is_visible("#highlights")
    assert "No items here" in page.inner_text("#graph-caption")
    assert "About as usual" in page.inner_text("#patterns")
