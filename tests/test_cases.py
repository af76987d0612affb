"""Made-up files that invite a silent wrong answer, through the command line. `·` ends a line."""

import bz2
import json
import random
import shlex

import duckdb
import pytest
from basket_rows import read, write
from conftest import need, run

import fimsql
from fimsql.sources.files.paths import zstd

ROWS = "--basket order --item product"
BASKETS = "--layout baskets"


@pytest.fixture
def mine(tmp_path):
    def call(text, options=ROWS, name="a.csv", status=0):
        path = write(tmp_path, text if isinstance(text, bytes) else text.replace("·", "\n") + "\n", name)
        done = run("itemsets", path, *shlex.split(options), "--min-count", 1, "--format", "jsonl", status=status)
        done.rows = [json.loads(line) for line in done.stdout.splitlines()]
        done.counts = {"+".join(map(str, row["itemset"])): row["count"] for row in done.rows}
        done.baskets = None if status else int(done.stderr.split()[0].replace(",", ""))
        return done

    return call


def column(values, name="x"):
    """A basket for each value, whose item is its place: a, b, c and so on."""
    return f"order,product,{name}" + "".join(f"·{at},{chr(97 + at)},{value}" for at, value in enumerate(values))


DMY = ["15/01/2024", "20/01/2024", "03/02/2024", "10/02/2024", ""]
ZONED = ["2024-01-31T23:30:00-08:00", "2024-02-01T03:30:00+00:00"]
CARDS = [12345678901234567890 + at for at in range(3)]
FILTERS = [
    (["01/15/24", "01/20/24", "02/03/24", "02/10/24"], "x >= '02/01/24'", "cd"),
    (["15/01/24", "20/01/24", "03/02/24"], "x >= '01/02/24'", "c"),
    (DMY, "x <> '' AND x >= '2024-02-01'", "cd"),
    (DMY, "x = ''", "e"),
    (DMY, "x IS NULL", "e"),
    (DMY, "'2024-02-01' <= x", "cd"),
    (DMY, "x BETWEEN '16/01/2024' AND '5 Feb 2024'", "bc"),
    (DMY, "x IN ('2024-01-15', '03/02/2024')", "ac"),
    (DMY, "x LIKE '%/02/%' AND day(x) = 3", "c"),
    (DMY, "coalesce(x, '01/03/2024') >= DATE '01/02/2024'", "cde"),
    (DMY, "date_trunc('month', x) = '01/02/2024'", "cd"),
    (DMY, "x + INTERVAL 14 DAY >= '01/02/2024'", "bcd"),
    (DMY, "date(x) > '2024-02-03' OR x.day() = 15", "ad"),
    (DMY, "CASE WHEN x < '2024-02-01' THEN 'old' ELSE 'new' END = 'old'", "ab"),
    (["01/02/2024", "02/01/2024"], "month(strptime(x, '%d/%m/%Y')) = 2", "a"),
    (DMY, "x || ' 10:00' >= '2024-02-01' AND x::VARCHAR LIKE '2024-02%'", "cd"),
    (DMY, "strptime(x || ' 10', '%d/%m/%Y %H') > '2024-02-03'", "cd"),
    (DMY, "trim(x) >= '2024-02-01' AND nullif(x, '') < '2024-02-04'", "c"),
    (DMY, "x >= '2024-02'", "cd"),
    (ZONED, "hour(timezone('UTC', x)) = 7", "a"),
    (["85123A", 22423, "POST", 10002], "x < '5'", "bd"),
    (["True", "FALSE", "true"], "x = 'TRUE' AND x = 1", "ac"),
    ([20240131, 20240201], "x >= '2024-02-01'", "b"),
    ([20240131, 20240201], "x >= 20240201", "b"),
    (ZONED, "x >= '2024-02-01 04:00:00+00:00'", "a"),
    (ZONED, "x >= TIMESTAMPTZ '2024-02-01 04:00:00+00:00'", "a"),
    (ZONED, "x >= '2024-02-01'", "b"),
    (ZONED, "hour(x) = 23", "a"),
    (["2024-01-31 23:30:00 -0830", "2024-02-01 09:29:00 +0530"], "x > '2024-02-01T04:00:00Z'", "a"),
    (["9:58", "10:05", "9:30 PM"], "x > '10:00'", "bc"),
    (CARDS, "x = '12345678901234567890'", "a"),
    (CARDS, "x = 12345678901234567891", "b"),
    ([*CARDS, "NA"], "x > 12345678901234567891", "c"),
    ([2**53, 2**53 + 1, "NULL"], f"x IN ({2**53 + 1})", "b"),
    (["1.1", "1.10"], "x = '1.10'", "b"),
    (["1.1", "1.10"], "x = 1.1", "ab"),
    (["1.1", "1.10"], "concat(x, '!') = '1.10!' AND length(x) = 4", "b"),
    (["007", "7", "08"], "x = '007'", "a"),
    (["007", "7", "08"], "x = 7", "ab"),
    ([9, 10, 100], "x > '9.5'", "bc"),
    ([536365, "C536379", 540001], "x >= '540000'", "bc"),
    ([2, "n/a", 5], "x IS NULL OR x * 2 > 5", "bc"),
    ([1, 0, 2], "x", "ac"),
    (["true", "FALSE"], "x = true", "a"),
    ([5, 6], "x IN (SELECT x FROM (VALUES (6)) AS t(x))", "b"),
]


@pytest.mark.parametrize(("values", "where", "kept"), FILTERS, ids=[row[1] for row in FILTERS])
def test_a_filter_means_what_was_meant(mine, values, where, kept):
    found = mine(column(values), f"{ROWS} --where {shlex.quote(where)}")
    assert ("".join(found.counts), found.baskets) == (kept, len(kept))


@pytest.mark.parametrize(
    ("values", "where", "words"),
    [
        (["24-01-15", "24-02-03", "23-12-28"], "x >= '2024-02-01'", "--dates ymd"),
        (["2024-01-15", "2024-02-03"], "x >= '02/01/24'", "--dates dmy"),
        (["15/01/2024", "03/02/24"], "x >= '2024-02-01'", "'03/02/24'"),
        (["Monday 15th", "Friday 2nd"], "x >= '2024-02-01'", "strptime"),
        (["2024-01-31 23:30"], "x >= '2024-02-01 04:00-08:00'", "time zone"),
        ([ZONED[0], "2024-02-01T03:30:00"], "x >= '2024-02-01 04:00+00:00'", "has none"),
        (DMY, "substr(x, 1, 10) >= '2024-02-01'", "do not sort as text"),
        (["01/2024", "12/2023"], "x >= '01/2024'", "strptime"),
        (["1/15/55", "2/20/99"], "year(x) < 2000", "century"),
        (["2024-01-31", "2024-01-31", "0000-00-00"], "year(x) = 2024", "--missing '0000-00-00'"),
        ([9, 10, "big"], "x > '9'", "--missing 'big'"),
        ([1], "unit price = 1", "double quotes"),
    ],
)
def test_a_filter_in_doubt_is_refused(mine, values, where, words):
    assert words in mine(column(values), f"{ROWS} --where {shlex.quote(where)}", status=1).stderr


def test_the_year_first(mine):
    found = mine(column(["24-01-15", "24-02-03", "23-12-28"]), f"{ROWS} --dates ymd --where \"x >= '24-02-01'\"")
    assert found.counts == {"b": 1}


def test_a_code_that_starts_like_a_date(mine):
    where = "lot = '13/01/2024-A' AND day >= '2024-01-01'"
    assert mine("order,product,day,lot·1,a,2024-01-13,13/01/2024-A", f'{ROWS} --where "{where}"').baskets == 1


@pytest.mark.parametrize("kind", ["jsonl", "parquet", "frame"])
def test_dates_as_text_in_typed_sources(tmp_path, kind):
    def source(days):
        rows = duckdb.sql("SELECT unnest(range(len($1))) AS id, 'a' AS item, unnest($1) AS day", params=[days])
        if kind == "frame":
            need("pandas", "pandas")
            return rows.df()
        duckdb.sql(f"COPY rows TO '{tmp_path}/a.{kind}'")
        return tmp_path / f"a.{kind}"

    options = {"basket": "id", "item": "item"}
    assert len(read(source(DMY), **options, where="day >= '2024-02-01'").baskets) == 2
    assert read(source(ZONED), **options, where="day >= '2024-02-01 04:00:00+00:00'").rows == [(0, "a")]
    with pytest.raises(fimsql.SourceError, match="from the year"):
        read(source(["24-01-15", "24-02-03", "23-12-28"]), **options, where="day >= '2024-02-01'")


def test_segments_values_and_items_are_typed_by_their_use(mine):
    text = "order,product,aisle,qty,price·1,a,1.1,2,'1,50'·2,a,1.10,1,'2,25'".replace("'", '"')
    found = mine(text, f"{ROWS} --by \"coalesce(aisle, 'none')\" --value 'qty * price'")
    assert [(*row.values(),)[::6] for row in found.rows] == [("1.1", 3), ("1.10", 2.25)]
    found = mine(text, "--basket '\"order\" // 10' --item \"product || '@' || aisle\"")
    assert found.counts == {"a@1.1": 1, "a@1.10": 1, "a@1.1+a@1.10": 1}


SHOP = "order,status,country,total,product·#1,paid,DE,9,tea·#1,,,,mug·#2,paid,DE,9,tea·#2,,,,mug·#3,refunded,FR,4,tea"


@pytest.mark.parametrize("name", ["a.csv", "a.parquet", "a.jsonl"])
def test_an_orders_fields_belong_to_all_of_its_rows(mine, tmp_path, name):
    path = write(tmp_path, SHOP.replace("·", "\n"), "shop.csv")
    duckdb.sql(f"COPY (FROM read_csv('{path}', comment = '')) TO '{tmp_path / name}'")
    data = (tmp_path / name).read_bytes()
    assert mine(data, f"{ROWS} --where \"status = 'paid'\"", name).counts["mug+tea"] == 2
    assert mine(data, f"{ROWS} --by country", name).baskets == 3
    assert "whole order's figure" in mine(data, f"{ROWS} --value total", name, status=1).stderr


def test_a_table_keeps_sqls_meaning(con, tmp_path):
    con.execute(f"CREATE TABLE shop AS FROM read_csv('{write(tmp_path, SHOP.replace('·', chr(10)))}', comment = '')")
    assert read("shop", con, basket="order", item="product", where="status = 'paid'").baskets == [["tea"], ["tea"]]


def test_a_field_that_few_orders_have(mine):
    lines = "order,product,code·1,tea,X·1,mug,·2,tea,·2,mug,"
    assert mine(lines, f"{ROWS} --where 'code IS NULL'").counts["mug"] == 2
    export = "order,product,code,status·1,tea,X,paid·1,mug,,·2,tea,,paid·2,mug,,"
    assert mine(export, f"{ROWS} --where \"code = 'X'\"").counts["mug+tea"] == 1
    assert mine(lines + "·3,tea,·3,mug,X", f"{ROWS} --where \"code = 'X'\"").counts == {"mug": 1, "tea": 1}


@pytest.mark.parametrize(
    ("rows", "options", "baskets", "pairs"),
    [
        ("#1,ann,paid,DE,tea·#1,ann,,,mug·#2,bob,paid,DE,tea·#2,bob,,,mug·#1,ann,paid,DE,tea·#1,ann,,,mug", ROWS, 2, 2),
        ("#1,ann,paid,DE,tea·#1,ann,,,jam·#2,ann,paid,DE,pot·#2,ann,,,mug", "--basket email --item product", 1, 1),
        ("#1,ann,paid,DE,tea·#1,ann,,,jam·#2,bob,paid,DE,pot·#2,bob,,,mug", "--basket country --item product", 1, 1),
        (
            "#1,ann,,,mug·#2,bob,,,mug·#3,cy,open,,mug·#1,ann,paid,DE,tea·#2,bob,paid,DE,tea",
            f"{ROWS} --by country",
            2,
            2,
        ),
    ],
    ids=["an order twice", "by customer", "by a field of the order", "sorted again"],
)
def test_exports_as_people_keep_them(mine, rows, options, baskets, pairs):
    found = mine(f"order,email,status,country,product·{rows}", f"{options} --where \"status = 'paid'\"")
    assert (found.baskets, found.counts["mug+tea"]) == (baskets, pairs)


def test_a_lines_own_field_stays_with_it(mine):
    text = "order,product,returned·1,tea,yes·1,mug,·2,tea,·2,mug,yes·3,jam,yes·3,tea,"
    assert mine(text, f"{ROWS} --where 'returned IS NULL'").counts == {"tea": 2, "mug": 1}


@pytest.mark.parametrize("share", [0.02, 0.5, 0.97])
@pytest.mark.parametrize("shuffled", [False, True])
def test_a_field_on_random_lines_is_not_an_orders(tmp_path, share, shuffled):
    rng = random.Random(1)
    rows = [
        (order, item, "x" * (rng.random() < share))
        for order in range(2000)
        for item in range(rng.choice([1] * 9 + [4]))
    ]
    rows = rng.sample(rows, len(rows)) if shuffled else rows
    path = write(tmp_path, "id,item,mark\n" + "".join("{},{},{}\n".format(*row) for row in rows))
    found = read(path, basket="id", item="item", where="mark = 'x'")
    assert sorted(found.rows) == sorted(row[:2] for row in rows if row[2])


def test_a_date_within_a_json_field(mine):
    lines = "·".join(json.dumps({"order": at, "product": at, "m": {"day": day}}) for at, day in enumerate(DMY))
    assert mine(lines, f"{ROWS} --where \"m.day >= '2024-02-01'\"", "a.jsonl").counts == {"2": 1, "3": 1}


WORDS = "tea,mug·tea·tea,mug,jam"
AGES = "age,sex" + "".join(f"·{age},f" for age in [*range(20, 49), "unknown"])
ORANGE = "colour\tsize·d\tdiscrete·\tclass·red\tbig·red\t?"
ARFF = "% made up·@RELATION r·@attribute 'green tea' {0,1}·@attribute mug {0, 1}·@attribute n numeric·@DATA·"
# The text, the options, the number of baskets, and some counts; 0 for what must be no item.
READ = [
    ("1,tea·1,mug·2,tea·2,mug", "--no-header --basket column1 --item column2", 2, {"mug+tea": 2}),
    ("0,1,0·1,1,0·0,1,1·0,0,1", "--layout onehot --no-header", 4, {"column2": 3}),
    ("order,tea,mug,All·1,1,0,1·2,1,1,2·All,2,1,3", "--layout onehot --basket order", 2, {"tea": 2, "All": 0}),
    ('"sex","age"·"1","m","old"·"2","f","old"', "--layout attributes --basket column1", 2, {"age=old": 2}),
    ("colour,n·red,1·blue,2·Total,3", "--layout attributes", 2, {"n=3": 0}),
    ("0,1,2·1,1,0·0,1,1", "--layout onehot", 2, {"1": 2}),
    ("tea,mug,jam·tea,mug,jam·tea,mug,jam·tea,,·,mug,jam", "--layout attributes --header", 4, {"tea=tea": 3}),
    ("1,10,20·2,10,20·3,1,20·4,2,10", f"{BASKETS} --no-header --basket column1", 4, {"10+20": 2, "1": 1, "3": 0}),
    ('1,"a,b",c·2·1,d', f"{BASKETS} --basket column1", 2, {"a,b+c+d": 1}),
    (",itemList·1,tea,mug·2,tea·3", f"{BASKETS} --skip 1 --basket column1", 3, {"tea": 2}),
    (f"# by the till·# in May·{WORDS}·# the end", BASKETS, 3, {"tea": 3}),
    (f"Jam·{WORDS}", f"{BASKETS} --skip 0", 4, {"Jam": 1}),
    (f"bread·{WORDS}", BASKETS, 4, {"bread": 1}),
    ("order,product,v·1,a,1·1,b,2·1 Total,,3·2,a,1·2,b,2·2 Total,,3·Grand Total,,6", ROWS, 2, {"a+b": 2}),
    ("order,product·1,a·1 Count,1·2,a·2 Count,1·Exported by the till,", ROWS, 2, {"a": 2, "1": 0}),
    ("order,product·A1,a·Total,·A2,a·Total,·Total Recall,a·A3,", ROWS, 4, {"a": 3}),
    ("order,product·1,a·2,b·NULL,c·NULL,d·\\N,e·\\N,f", ROWS, 2, {"c": 0, "e": 0}),
    ("order,product·1,a·NA,b", ROWS, 1, {"b": 0}),
    ("order,product·ZA,a·NA,b·NULL,c", ROWS, 2, {"b": 1, "c": 0}),
    (AGES, "--layout attributes", 30, {"age=(-inf,27)": 7, "age=unknown": 1}),
    (AGES, "--layout attributes --missing unknown --bin age=30,", 30, {"age=[30,inf)": 19, "age=unknown": 0}),
    ('"V1","V2"·"tea",NA·"jam",NA', f"{BASKETS} --header --missing NA", 2, {"tea": 1, "NA": 0}),
    ("x,y·a,?·?,?", "--layout attributes --missing ?", 2, {"x=a": 1, "y=?": 0}),
    ("id,items·1,a|NA·2,NA", "--layout lists --item items --missing NA", 2, {"a": 1, "NA": 0}),
    (ARFF + "1,1,?·'1',?,3 % a remark·?,?,?", "", 3, {"green tea=1": 2, "n=3": 1, "mug=?": 0}),
    (ARFF + "{0 1,1 1}·{0 1, 2 5}·{}", "", 3, {"green tea=1+mug=1": 1, "mug=0": 2, "n=0": 2}),
    (ARFF + "{0 1,1 1}·{0 1}·{}", "--layout onehot", 3, {"green tea+mug": 1, "green tea": 2}),
    ("@relation r·@attribute a {t}·@attribute b {t}·@data·{0 t}·{0 t,1 t}", BASKETS, 2, {"a=t": 2, "b=t": 1}),
    ("1 2 3:9:4 4 1·2 3:7:6 1·3 4:8:2 6", BASKETS, 3, {"3": 3, "4": 1, "6": 0}),
    (ORANGE, "--layout attributes", 2, {"colour=red": 2, "size=?": 0, "colour=d": 0}),
    ("'green tea' mug·'green tea'", BASKETS, 2, {"green tea": 2}),
    ("'tea','mug'·'tea'", BASKETS, 2, {"tea": 2}),
    ("['green tea', 'mug']·['green tea']", BASKETS, 2, {"green tea": 2, "mug": 1}),
    ("{tea,mug}·{tea}", BASKETS, 2, {"tea": 2}),
    ("1::10::5·1::11::4", "--delimiter :: --no-header --basket column1 --item column2", 1, {"10+11": 1}),
    ("a::b:c·a", f"{BASKETS} --delimiter ::", 2, {"a+b:c": 1}),
    ("@ITEM=1=tea·@ITEM=2=tea·1 2·1", BASKETS, 2, {"tea (1)": 2, "tea (2)": 1}),
    ("@ITEM=1=tea·@ITEM=2=mug·1 2·1", f"{BASKETS} --exclude 2", 2, {"tea": 2, "mug": 0}),
    ("order,product·1,a·1,b·1,c·2,a·2,b·2,b", f"{ROWS} --max-basket-size 2", 1, {"a+b": 1, "c": 0}),
]


@pytest.mark.parametrize(("text", "options", "baskets", "counts"), READ, ids=[row[0][-30:] for row in READ])
def test_read_as_meant(mine, text, options, baskets, counts):
    found = mine(text, options, "a.txt")
    assert (found.baskets, {itemset: found.counts.get(itemset, 0) for itemset in counts}) == (baskets, counts)


REFUSED = [
    ("tea,mug,jam·tea,mug,jam·tea,mug,jam·tea,,·,mug,jam", "--layout attributes", "--no-header. If it names"),
    ("red,big·blue,big·red,small", "--layout attributes", "--no-header"),
    ("0,1,0·1,1,0·0,1,1·0,0,1", "--layout onehot", "--no-header"),
    ("1,tea·1,mug", "--basket column1 --item column2", "--no-header"),
    (",itemList·1,tea,mug·2,tea·3,tea,mug,jam", BASKETS, "--skip 1"),
    (f"Weekly baskets·{WORDS}", BASKETS, "--skip 1"),
    (f"baskets··{WORDS}", BASKETS, "--skip 1"),
    (f"#exported·{WORDS}", BASKETS, "--skip 1"),
    (f"item1,item2,item3·{WORDS}", BASKETS, "--skip 1"),
    ('"V1","V2"·"tea",NA·"jam",NA', BASKETS, "--skip 1"),
    ("shop·" + "tea,mug·" * 20, BASKETS, "--skip 1"),
    ("1,tea,mug·2,tea·3,tea,mug,jam", BASKETS, "--basket column1"),
    ('tea,"big mug·tea,jam"·tea', BASKETS, "stray quote"),
    ("order,product·1,a·,b·2,a·,b", ROWS, "fill it down"),
    ("id,Other,tea,Other·1,1,1,0·2,0,1,1", "--layout onehot --basket id", "named 'Other'"),
    ("x,x·a,b", "--layout attributes", "named 'x'"),
    (AGES, "--layout attributes --bin age=4", "--missing 'unknown'"),
    ("1 -1 2 -1 -2·1 3 -1 -2", BASKETS, "sequences in SPMF's format"),
    (ORANGE, BASKETS, "Orange"),
    (ARFF + "1,1,1,{2}", "", "weight"),
    (ARFF + "1,1", "", "Line 7"),
]


@pytest.mark.parametrize(("text", "options", "words"), REFUSED, ids=[row[0][:30] for row in REFUSED])
def test_refused_by_name(mine, text, options, words):
    assert words in mine(text, options, "a.txt", status=1).stderr


def test_rows_with_no_id_are_counted(mine):
    assert "4 rows with no basket id" in mine("order,product·1,a·2,b·NULL,c·NULL,d·\\N,e·\\N,f").stderr


@pytest.mark.parametrize(("text", "options"), [("tea,NA·jam,NA", BASKETS), ("x,y·a,?", "--layout attributes")])
def test_a_word_for_a_blank_stays_a_name_with_a_note(mine, text, options):
    found = mine(text, options)
    assert "--missing" in found.stderr and found.counts.keys() & {"NA", "y=?"}


def test_oranges_baskets(mine):
    assert mine("tea=2, mug·tea, mug=3", BASKETS, "a.basket").counts["mug+tea"] == 2


def test_a_taxonomy_and_labels_of_spmfs_codes(mine, tmp_path):
    tree = write(tmp_path, "item,kind\n1,drink\n2,ware\n", "tree.csv")
    found = mine("@ITEM=1=tea·@ITEM=2=mug·1 2·1", f"{BASKETS} --taxonomy {tree} --labels {tree}")
    assert found.counts["kind=drink+mug"] == 1 and ["drink"] in [row["itemset_labels"] for row in found.rows]


@pytest.mark.parametrize(
    ("name", "pack"), [("a.csv.bz2", lambda data: bz2.compress(data, 1)), ("a.csv.zst", zstd.compress)]
)
def test_packed_files(mine, name, pack):
    assert mine(pack(b"order,product\n1,a\n"), name=name).counts == {"a": 1}


@pytest.mark.parametrize("kind", ["parquet", "jsonl"])
def test_a_glob_in_which_one_file_lacks_a_column(tmp_path, kind):
    duckdb.sql(f"COPY (SELECT 1 AS id, 'a' AS product, 2 AS more) TO '{tmp_path}/1.{kind}'")
    duckdb.sql(f"COPY (SELECT 2 AS id, 'b' AS product) TO '{tmp_path}/2.{kind}'")
    assert read(f"{tmp_path}/*.{kind}", basket="id", item="product").baskets == [["a"], ["b"]]
    with pytest.raises(fimsql.SourceError, match=f"2.{kind} has no column more"):
        read(f"{tmp_path}/*.{kind}", basket="id", item="more")


def test_a_bin_is_named_as_a_person_would():
    found = read("SELECT i * 1e-8::DOUBLE AS x FROM range(13) AS t(i)", layout="attributes")
    assert "(-inf,3e-08), [3e-08," in found.notes


def test_the_census_file_has_no_header(shared):
    path = shared / "adult_data_cleaned.txt"
    assert "--no-header" in run("itemsets", path, "--layout", "attributes", status=1).stderr
    with fimsql.mine(fimsql.File(path, no_header=True), layout="attributes", max_length=1) as found:
        assert found.baskets == len(path.read_text().strip().splitlines())


def test_wekas_files(shared):
    with fimsql.mine(shared / "supermarket.arff", min_count=694) as found:
        lengths = [row[1] for row in found.itemsets()]
    assert [lengths.count(length) for length in range(1, 8)] == [44, 380, 910, 633, 105, 1, 0]
    with fimsql.mine(shared / "vote.arff", max_length=1) as found:
        counts = {row[0][0]: row[2] for row in found.itemsets()}
    assert (found.baskets, len(counts), counts["Class=democrat"]) == (435, 34, 267)
