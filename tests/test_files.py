"""Files as people save them: the same baskets as from the clean file, or an error that names the cause."""

import csv
import datetime
import gzip
import io
import random
import sys
from contextlib import closing

import duckdb
import pytest
from basket_rows import read, write
from conftest import need

from fimsql.db.connect import connect
from fimsql.sources import open_table
from fimsql.sources.files.paths import input_files
from fimsql.spec.errors import FimsqlError, SourceError
from fimsql.spec.layouts import File

CLEAN = "order,item,price\n1,café,1.5\n1,tea,2\n2,tea,2\n3,,0\n"
BASKETS = [[], ["café", "tea"], ["tea"]]
ROWS = {"basket": "order", "item": "item"}

SAVED = {
    "semicolons": CLEAN.replace(",", ";").replace("1.5", "1,5"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 unmarked": CLEAN.encode("utf-16-le"),
    "gzip": gzip.compress(CLEAN.encode()),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 2),
    "no last line end": CLEAN.strip(),
    "title": 'Sales, "Q1"\n\n' + CLEAN,
    "padded title": "Sales,,\nExported,today,\n,,\n" + CLEAN,
    "separator hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "empty rows": CLEAN.replace("2,tea,2\n", "\n,,\n  \n2,tea,2\n") + ",,\n\n",
    "stray spaces": CLEAN.replace(",", " ,\t").replace("\n", "\u00a0\n"),
    "spaces around quotes": CLEAN.replace("tea", '  "tea"  '),
    "spaces before quotes": CLEAN.replace("tea", '  "tea"'),
    "stray NUL": CLEAN.replace("tea", "tea\0", 1),
    "header case": CLEAN.replace("order,item", "ORDER, Item "),
    "line break in the header": CLEAN.replace("\n", "\r\n").replace("price", '"unit\nprice"'),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "decomposed accent": CLEAN.replace("é", "e\u0301"),
}


@pytest.mark.parametrize("saved", SAVED)
def test_same_as_the_clean_file(tmp_path, saved):
    found = read(write(tmp_path, SAVED[saved]), **ROWS)
    assert (found.baskets, found.rows_without_basket, found.integer_key) == (BASKETS, 0, True)


def test_a_code_page_is_asked_for_by_line(tmp_path):
    path = write(tmp_path, CLEAN.encode("cp1252"))
    with pytest.raises(SourceError, match=r"(?s)Line 2 .*encoding='cp1252'"):
        read(path, **ROWS)
    assert read(File(path, encoding="cp1252"), **ROWS).baskets == BASKETS


MANY = "order,item\n" + "".join(f"{number},{number % 7}\n" for number in range(30_000))


@pytest.mark.parametrize(
    ("last", "basket"),
    [("30000,007", ["007"]), ('30000,"a,b"', ["a,b"]), ("#30000,x", ["x"]), ("30000,NA", ["NA"]), ("030,1", [1])],
)
def test_a_late_oddity_loses_nothing(tmp_path, last, basket):
    found = read(write(tmp_path, MANY + last), **ROWS)
    assert len(found.baskets) == 30_001
    assert [found.rows[-1][-1]] == basket


@pytest.mark.parametrize("last", [b"9,a,b", b"9", b'9,"open\n10,x', b'9,"big" x', b"9,caf\xe9"])
def test_a_late_mistake_is_named_by_line_and_spares_the_transaction(tmp_path, last):
    con = duckdb.connect()
    con.execute("BEGIN; CREATE TABLE mine AS SELECT 1")
    for connection in (None, con):
        with pytest.raises(SourceError, match="Line 30,002"):
            read(write(tmp_path, MANY.encode() + last), connection, **ROWS)
    assert con.execute("FROM mine").fetchall() == [(1,)]


def test_random_files_are_read_as_written(tmp_path):
    rng = random.Random(1)
    names = ["a,b", "it's", 'x "y"', "é", "{{ 1 }}", "=1+1", "<b>", "#1", "two\nlines", "a;b", "\\", "null", "007"]
    for _ in range(25):
        rows = [(rng.randrange(4), rng.choice(names)) for _ in range(rng.randrange(1, 9))]
        text = io.StringIO()
        style = {"delimiter": rng.choice(",;\t"), "lineterminator": rng.choice(["\n", "\r\n"])}
        csv.writer(text, **style, quoting=rng.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL])).writerows(
            [ROWS.values(), *rows]
        )
        assert read(write(tmp_path, text.getvalue()), **ROWS).rows == rows


def test_a_row_longer_than_the_engine_expects(tmp_path):
    found = read(write(tmp_path, "order,item\n1,a\n2," + "x" * 3_000_000 + "\n3,b\n"), **ROWS)
    assert [len(item) for _, item in found.rows] == [1, 3_000_000, 1]


@pytest.mark.parametrize(
    "dates",
    [
        ("2024-01-31", "2024-02-01"),
        ("31/01/2024", "01/02/2024"),
        ("1/31/2024 9:05 PM", "2/1/2024 9:05 AM"),
        ("31.01.24", "01.02.24"),
        ('"Jan 31, 2024"', '"February 1, 2024"'),
        ("31 Jan 2024", "1 Feb 2024"),
        ("2024-01-31T23:30:00-05:00", "2024-02-01T00:30:00.123456789Z"),
    ],
)
def test_dates_in_where(tmp_path, dates):
    path = write(tmp_path, "order,item,day\n1,a,{}\n2,b,{}\n3,c,\n".format(*dates))
    found = read(path, **ROWS, where="day >= '2024-02-01'")
    assert (found.baskets, found.baskets_before_where) == ([["b"]], 3)


def test_dates_typed_as_the_file_has_them(tmp_path):
    path = write(tmp_path, "order,item,day\n1,a,31/01/2024\n2,b,01/02/2024\n")
    assert read(path, **ROWS, where="day >= '01/02/2024'").baskets == [["b"]]


def test_day_first_dates_typed_for_a_file_that_has_the_year_first(tmp_path):
    path = write(tmp_path, "order,item,day\n1,a,2024-01-31\n2,b,2024-02-01\n")
    assert read(path, **ROWS, where="day > '31/01/2024'").baskets == [["b"]]
    with pytest.raises(FimsqlError, match="dates='dmy'"):
        read(path, **ROWS, where="day >= '01/02/2024'")
    assert read(File(path, dates="dmy"), **ROWS, where="day >= '01/02/2024'").baskets == [["b"]]


def test_ambiguous_dates_matter_only_when_used(tmp_path):
    path = write(tmp_path, "order,item,day\n1,a,01/02/2024\n2,b,02/01/2024\n")
    assert len(read(path, basket=("order", "day"), item="item").baskets) == 2
    with pytest.raises(SourceError, match="dates='dmy'"):
        read(path, **ROWS, where="month(day) = 2")
    assert read(File(path, dates="dmy"), **ROWS, where="month(day) = 2").baskets == [["a"]]
    assert read(File(path, dates="mdy"), **ROWS, where="month(day) = 2").baskets == [["b"]]


def test_dates_are_never_compared_as_text(tmp_path):
    path = write(tmp_path, "order,item,day\n1,a,31/01/2024\n2,b,30/01/2024\n3,c,soon\n")
    with pytest.raises(SourceError, match="'soon'"):
        read(path, **ROWS, where="day > '2024-01-01'")


@pytest.mark.parametrize("prices", ["1234.5;2", "1234,5;2", "1.234,5;2", "1,234.5;2", "1 234,50 €;2 €", "$1234.5;2e0"])
def test_numbers(tmp_path, prices):
    path = write(tmp_path, "order;item;price\n1;a;{}\n2;b;{}\n3;c;n/a\n".format(*prices.split(";")))
    assert read(path, **ROWS, carry={"value": "price"}).rows == [(1, 1234.5, "a"), (2, 2, "b"), (3, None, "c")]
    assert read(path, **ROWS, where="price > 10").baskets == [["a"]]


def test_numbers_in_doubt(tmp_path):
    path = write(tmp_path, "order;item;price;size\n1;a;1,234;big\n2;b;5;4\n")
    with pytest.raises(SourceError, match="decimal="):
        read(path, **ROWS, where="price > 2")
    assert read(File(path, decimal=","), **ROWS, where="price > 2").baskets == [["b"]]
    for options in ({"where": "size > 2"}, {"carry": {"value": "size"}}):
        with pytest.raises(FimsqlError, match="'big', which is not a number"):
            read(path, **ROWS, **options)


def test_where_does_not_retype_the_items(tmp_path):
    path = write(tmp_path, "order,item\n1,1.10\n1,1.1\n1,3\n")
    assert read(path, **ROWS, where="item < 2").baskets == [["1.1", "1.10"]]


def test_ids_that_look_like_numbers_can_be_matched_as_text(tmp_path):
    path = write(tmp_path, "order,item\n10,a\n20,b\n")
    assert read(path, **ROWS, where="\"order\" NOT LIKE '1%'").baskets == [["b"]]


def test_a_glob_matches_columns_by_name(tmp_path):
    write(tmp_path, "order,item\n1,a\n", "a.csv")
    write(tmp_path, "ITEM;Order\nb;1\nc;2\n", "b.csv")
    assert read(str(tmp_path / "*.csv"), **ROWS).baskets == [["a", "b"], ["c"]]
    assert [path.name for path in input_files(File(tmp_path / "*.csv"))] == ["a.csv", "b.csv"]
    write(tmp_path, "order,thing\n1,a\n", "c.csv")
    with pytest.raises(SourceError, match="different columns"):
        read(str(tmp_path / "*.csv"), **ROWS)


@pytest.mark.parametrize("name", ["it's [1].CSV", "{{ 1 }} é.csv", "item=x/a*.csv", "select a.csv"])
def test_awkward_file_names(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, "order,item\n9,z\n", "item=x/ab.csv")
    write(tmp_path, CLEAN, name)
    assert read(name, **ROWS).baskets == BASKETS


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(CLEAN.encode()))))
    assert read("-", **ROWS).baskets == BASKETS


def test_parquet_keeps_types_and_reads_partitions(tmp_path):
    duckdb.connect().execute(
        "COPY (SELECT i % 2 AS shop, i // 2 AS b, DATE '2024-01-01' + i::INT AS d FROM range(3) t(i)) "
        f"TO '{tmp_path}/out' (FORMAT parquet, PARTITION_BY shop)"
    )
    found = read(tmp_path / "out", basket="b", item="d", where="shop = 0")
    assert found.baskets == [[datetime.date(2024, 1, 1)], [datetime.date(2024, 1, 3)]]


def test_json_lines(tmp_path):
    lines = '{"order": 1, "item": 7}\n' * 25_000 + '\n{"order": 2, "item": "007"}\n{"order": 3}\n'
    assert read(write(tmp_path, lines, "a.jsonl"), **ROWS).baskets == [[], ["007"], ["7"]]
    assert read(write(tmp_path, '["a", "b"]\n["c"]\n', "b.jsonl"), layout="baskets").baskets == [["a", "b"], ["c"]]
    with pytest.raises(SourceError, match="line"):
        read(write(tmp_path, '{"order": 1}\n{"order": \n{"order": 1}\n', "c.jsonl"), **ROWS)


def test_workbooks(tmp_path):
    need("python_calamine", "python-calamine")
    import openpyxl

    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet("Sales")
    day = datetime.datetime(2024, 1, 2, 9)
    for row in (["Sales"], [], ["Order", "Item", "At"], [1, 7, day], [None, "007", day.date()], [], [2, " a ", None]):
        sheet.append(row)
    sheet.merge_cells("A4:A5")
    book.save(path := tmp_path / "book.xlsx")
    for source in (path, File(path, sheet="sales"), File(path, sheet=2)):
        assert read(source, **ROWS).baskets == [["007", "7"], ["a"]]
    assert read(path, **ROWS, where='hour("At") = 9').baskets == [["7"]]
    with pytest.raises(SourceError, match="several sheets"):
        read(path, layout="attributes")
    with pytest.raises(SourceError, match="Did you mean 'Sales'"):
        read(File(path, sheet="sale"), **ROWS)


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("", "a.csv", "is empty"),
        ("\n\n", "a.csv", "no header"),
        (gzip.compress(MANY.encode())[:-20], "a.csv.gz", "cannot be read"),
        ("PAR1 and no more", "a.parquet", "cannot be read as Parquet"),
        ("order,item,item\n1,a,b\n", "a.csv", "2 columns of that name"),
        ("order,product\n1,a\n", "a.csv", "order, product"),
        ("," * 30_000 + "x\n", "a.csv", "the limit is 20,000"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_bad_files(tmp_path, content, name, message):
    with pytest.raises(SourceError, match=message):
        read(write(tmp_path, content, name), **ROWS)


def test_a_mistyped_file_gets_the_nearest_name(tmp_path):
    with pytest.raises(SourceError, match=r"Did you mean 'sales\.csv'"):
        read(write(tmp_path, CLEAN).with_name("sale.csv"), **ROWS)


def test_a_plain_table_is_read_without_loss(tmp_path):
    with closing(connect(None)) as ws:
        table = open_table(ws, write(tmp_path, "code,share,name\n007,0.50, a\n7,1,b\n"), "labels")
        rows = ws.engine.fetch(f"SELECT code, share, name FROM {table.rows}")
        assert rows == [("007", "0.50", "a"), ("7", "1", "b")]


@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_files_joined_end_to_end(tmp_path, mark):
    first, second = CLEAN.replace("2,tea,2\n3,,0\n", ""), "order,item,price\n2,tea,2\n3,,0\n"
    found = read(write(tmp_path, mark + first + mark + second), **ROWS, where="price >= 0")
    assert found.baskets == BASKETS and "1 more line with the header" in found.notes
    assert found.integer_key


def test_json_ids_too_long_for_a_number(tmp_path):
    lines = "".join(
        f'{{"order": {2**64 + number}, "item": "{item}", "price": 0.5}}\n' for number, item in enumerate("ab")
    )
    assert read(write(tmp_path, lines, "a.jsonl"), **ROWS, where="price < 1").baskets == [["a"], ["b"]]


def test_json_fields_that_differ_by_case(tmp_path):
    path = write(tmp_path, '{"order": 1, "item": "a"}\n{"order": 2, "Item": "a"}\n', "a.jsonl")
    with pytest.raises(SourceError, match="both item and Item"):
        read(path, **ROWS)


@pytest.mark.parametrize(
    "text", ['order,item\n1,"big pizza\n1,tea\n2,x"\n3,tea\n', 'order,item,note\n1,a,"big\n2,b,x"\n']
)
def test_a_stray_quote_that_is_closed_later_is_refused(tmp_path, text):
    with pytest.raises(SourceError, match=r"Line 2 .* stray quote"):
        read(write(tmp_path, text), **ROWS)


def test_a_note_of_several_lines_is_no_stray_quote(tmp_path):
    path = write(tmp_path, 'order,item,note\n1,a,"12 Main St\nSpringfield, IL, USA"\n2,b,\n')
    assert read(path, **ROWS).baskets == [["a"], ["b"]]
