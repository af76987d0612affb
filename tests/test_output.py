"""Results through every output and back, and the command line's manners."""

import csv
import gzip
import io
import json
import os
import pty
import subprocess
import sys

import duckdb
import pytest
from conftest import ROOT, fill, run

import fimsql

AWKWARD = sorted(
    ["a,b", "it's", 'x "y"', "é", "{{ 1 }}", "=1+1", "<b>", "[red]", "back\\slash", "\x1b[2J", "two\nlines"]
)
SHOP = [ROOT / "datasets/shop.csv", "--basket", "order_id", "--item", "product"]


@pytest.fixture
def awkward():
    with fimsql.mine([AWKWARD] * 2, maximal=True) as found:
        yield found.itemsets()


def test_frames(awkward):
    assert awkward.fetchall() == [(AWKWARD, len(AWKWARD), 2, 1.0)]
    assert awkward.df()["itemset"][0] == awkward.pl()["itemset"][0].to_list() == AWKWARD
    assert awkward.arrow().to_pylist()[0]["itemset"] == AWKWARD


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("it's.csv", lambda data: json.loads(next(csv.DictReader(io.StringIO(data)))["itemset"])),
        ("a.tsv", lambda data: json.loads(next(csv.DictReader(io.StringIO(data), delimiter="\t"))["itemset"])),
        ("a.json", lambda data: json.loads(data)[0]["itemset"]),
        ("a.jsonl.gz", lambda data: json.loads(data)["itemset"]),
    ],
)
def test_files(awkward, tmp_path, name, read):
    awkward.write(path := tmp_path / name)
    data = gzip.decompress(path.read_bytes()) if name.endswith(".gz") else path.read_bytes()
    assert read(data.decode()) == AWKWARD
    assert list(tmp_path.iterdir()) == [path]


def test_parquet(awkward, tmp_path):
    awkward.write(tmp_path / "a.parquet")
    assert duckdb.read_parquet(str(tmp_path / "a.parquet")).fetchall() == awkward.fetchall()


def test_previews_show_text_as_text(awkward):
    assert "\x1b" not in repr(awkward) and "[red]" in repr(awkward)
    assert "<b>" not in awkward._repr_html_() and "&lt;b&gt;" in awkward._repr_html_()


def test_spmf_and_json_spellings(tmp_path):
    with fimsql.mine([["a b", "c"]] * 2) as found:
        found.rules().write(tmp_path / "a.spmf")
        found.rules().write(tmp_path / "a.jsonl")
    assert (tmp_path / "a.spmf").read_text().splitlines()[0] == '"a b" ==> c #SUP: 2 #CONF: 1.0 #LIFT: 1.0'
    assert json.loads((tmp_path / "a.jsonl").read_text().splitlines()[0])["conviction"] is None


def test_no_cell_is_a_formula(con, tmp_path):
    con.execute("""CREATE TABLE t AS SELECT 1 AS b, 'x' AS i, unnest(['=1+1', '-5', '@a']) AS "=s" """)
    with fimsql.mine("t", basket="b", item="i", by="=s", min_count=1, connection=con) as found:
        found.itemsets().write(tmp_path / "a.csv")
    rows = csv.reader((tmp_path / "a.csv").read_text().splitlines())
    assert [row[0] for row in rows] == ["'=s", "-5", "'=1+1", "'@a"]


def test_a_failed_write_leaves_the_old_file(con, tmp_path):
    fill(con, [[1], [1]])
    (path := tmp_path / "a.csv").write_text("old")
    with fimsql.mine("sales", basket="basket", item="item", connection=con) as found:
        table = found.itemsets()
        con.execute("CREATE MACRO to_json(x) AS error('full disk')")
        with pytest.raises(fimsql.EngineError, match="full disk"):
            table.write(path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_the_input_is_never_overwritten(tmp_path):
    (path := tmp_path / "a.csv").write_text("p,q\np,q\n")
    (link := tmp_path / "link.csv").symlink_to(path)
    for source, output in ((path, path), (path, link), (tmp_path / "a*.csv", path)):
        assert "input" in run("itemsets", source, "--layout", "baskets", "-o", output, status=1).stderr
    assert path.read_text() == "p,q\np,q\n"


def test_a_pipe_gets_every_row_and_nothing_else():
    done = run("itemsets", *SHOP, "-v")
    assert done.stdout.startswith('itemset,length,count,support\n"[""milk""]",1,')
    assert f"{len(done.stdout.splitlines()) - 1} itemsets" in done.stderr
    assert all(words in done.stderr for words in ("3,600 baskets", "36 baskets (1%)", "Pass 2:", "CREATE TEMP TABLE"))


def in_terminal(*arguments):
    reader, terminal = pty.openpty()
    environment = os.environ | {"COLUMNS": "80", "TERM": "dumb"}
    command = [sys.executable, "-m", "fimsql", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=terminal, stderr=terminal, stdin=subprocess.DEVNULL, env=environment)
    os.close(terminal)
    screen = b""
    try:
        while chunk := os.read(reader, 65536):
            screen += chunk
    except OSError:  # how Linux says that the other end is closed
        pass
    os.close(reader)
    assert process.wait() == 0
    return screen.decode()


def test_a_terminal_gets_the_first_rows():
    screen = in_terminal("rules", *SHOP)
    assert "tomato sauce" in screen and "confidence" in screen and "20 of " in screen


@pytest.mark.parametrize("format", ["table", "csv", "spmf"])
def test_control_characters_do_not_reach_a_terminal(tmp_path, format):
    (tmp_path / "a.csv").write_text("b,i,s\n1,x\x1b]0;y\x07\x9b,\x1b[2J\n", encoding="utf-8")
    by = ["--by", "s"] * (format != "spmf")
    screen = in_terminal(
        "itemsets", tmp_path / "a.csv", "--basket", "b", "--item", "i", "--min-count=1", *by, "--format", format
    )
    assert "]0;y" in screen and not set(screen) & {"\x1b", "\x07", "\x9b"}


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--label", "prodcut"], "'product'"),
        (["--min-support", "10"], "--min-count 10"),
        (["--chunks", "3"], "--method son"),
        (["--sort", "jaccard"], "--measure jaccard"),
        (["--min-customers", "2"], "--customer"),
        (["--into", "t"], "--db"),
        (["-o", "rules.xyz"], "parquet"),
        (["--db", "missing.duckdb"], "missing.duckdb"),
        (["--memory-limit", "plenty"], "500MB"),
        (["--max-consequent-length", "most"], "whole number"),
        (["--max-rules", "5"], "--min-confidence"),
    ],
)
def test_a_mistake_names_its_remedy(tmp_path, arguments, words):
    done = run("rules", *SHOP, *arguments, status=1, cwd=tmp_path)
    assert words in done.stderr and not done.stdout and not list(tmp_path.iterdir())


def test_into(tmp_path):
    with duckdb.connect(path := tmp_path / "shop.duckdb") as con:
        fill(con, [[1, 2]] * 2)
    command = ["rules", "sales", "--db", path, "--basket", "basket", "--item", "item", "--into", "found"]
    assert not run(*command).stdout
    assert "--replace" in run(*command, status=1).stderr
    assert "2 rules saved" in run(*command, "--replace").stderr


def test_help_is_grouped_and_imports_no_engine():
    command = [sys.executable, "-X", "importtime", "-m", "fimsql", "rules", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "Thresholds:" in done.stdout and "Examples:" in done.stdout
    assert not {line.split()[-1] for line in done.stderr.splitlines()} & {"duckdb", "sqlglot", "jinja2"}
