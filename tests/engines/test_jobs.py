"""A nightly job: results written back, a history, a destination checked first, and a job that is killed."""

import contextlib
import datetime
import itertools
import json
import signal
import sqlite3
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import duckdb
import pytest
from conftest import need, run

import fimsql

ROWS = "(1, 'tea'), (1, 'it''s \"jam\", é'), (2, 'tea'), (2, 'it''s \"jam\", é'), (3, 'tea'), (4, 'Tea ')"
JAM = 'it\'s "jam", é'
COLUMNS = ["--basket", "basket", "--item", "item"]


@dataclass
class Place:
    """A database as the command line names it, and a way to look into it between runs."""

    flags: list
    connect: object

    def sql(self, sql):
        with contextlib.closing(self.connect()) as connection:
            cursor = connection.cursor()
            cursor.execute(sql)
            return list(map(tuple, cursor.fetchall())) if sql.startswith("SELECT") else None

    def job(self, command, *more):
        return [command, "sales", "--db", *self.flags, *COLUMNS, *more]


PLACES = [
    "duckdb",
    "sqlite",
    pytest.param("mariadb", marks=pytest.mark.mariadb),
    pytest.param("postgres", marks=pytest.mark.postgres),
    pytest.param("postgres pulled", marks=pytest.mark.postgres),
    pytest.param("clickhouse", marks=pytest.mark.clickhouse),
    pytest.param("clickhouse pulled", marks=pytest.mark.clickhouse),
]


class Embedded:
    """chDB in a process of its own: one process can open only one folder, and a folder only one process."""

    def __init__(self, folder):
        self.folder = folder

    def cursor(self):
        return self

    def execute(self, sql):
        program = "import chdb, sys; print(chdb.query(sys.argv[1], 'JSONCompactEachRow', sys.argv[2]), end='')"
        self.rows = subprocess.check_output([sys.executable, "-c", program, sql, self.folder], text=True).splitlines()

    def fetchall(self):
        return list(map(json.loads, self.rows))

    def close(self):
        pass


@pytest.fixture(params=PLACES)
def place(request, tmp_path):
    name, _, pulled = request.param.partition(" ")
    path, lasting = tmp_path / "shop", ""
    if name == "duckdb":
        place = Place([path], lambda: duckdb.connect(path))
    elif name == "sqlite":
        place = Place([path], lambda: sqlite3.connect(path, isolation_level=None))
    elif name == "mariadb":
        server, driver = request.getfixturevalue("mariadb"), pytest.importorskip("pymysql")
        url = f"mysql://ann@/shop?unix_socket={quote(server['unix_socket'])}"
        place = Place([url, "--pull"], lambda: driver.connect(**server, autocommit=True))
        place.sql("DROP TABLE IF EXISTS sales, found")
        lasting = " CHARACTER SET utf8mb4"
    elif name == "postgres":
        url = request.getfixturevalue("postgres_url")
        place = Place([url], lambda: pytest.importorskip("psycopg").connect(url, autocommit=True))
    elif request.node.originalname == "test_a_killed_job_leaves_the_old_rows_or_the_new":
        need("chdb", "chdb")
        place, lasting = Place([f"chdb://{path}"], lambda: Embedded(path)), " ENGINE = MergeTree ORDER BY basket"
    else:
        client = request.getfixturevalue("clickhouse")
        url = f"chdb://memory/{client.database}"
        place = Place([url], lambda: pytest.importorskip("clickhouse_connect.dbapi").connect(dsn=url))
        lasting = " ENGINE = MergeTree ORDER BY basket"
    place.flags += ["--pull"] * bool(pulled)
    place.sql(f"CREATE TABLE sales (basket INTEGER, item TEXT){lasting}")
    place.sql(f"INSERT INTO sales VALUES {ROWS}")
    return place


def test_saved_rules_are_replaced_and_read_back(place):
    run(*place.job("rules", "--into", "found", "--min-confidence", 1))
    assert "already exists" in run(*place.job("rules", "--into", "found"), status=1).stderr
    run(*place.job("rules", "--into", "found", "--replace"))
    rows = place.sql("SELECT antecedent, count, confidence FROM found ORDER BY confidence")
    assert [(json.loads(side) if isinstance(side, str) else side, *rest) for side, *rest in rows] == [
        (["tea"], 2, 2 / 3),
        ([JAM], 2, 1),
    ]
    scored = run(*place.job("score", "--rules", "found", "--format", "jsonl")).stdout.splitlines()
    assert sorted((row["antecedent"], row["new_count"]) for row in map(json.loads, scored)) == [
        ([JAM], 2),
        (["tea"], 2),
    ]
    offered = run("recommend", "--db", *place.flags, "--rules", "found", "--cart", "tea", "--format", "jsonl").stdout
    assert json.loads(offered)["item"] == JAM


def test_a_history_is_kept_and_its_latest_rules_are_used(place):
    started = datetime.datetime.now(datetime.UTC).replace(tzinfo=None)
    run(*place.job("rules", "--into", "found", "--append"))
    run(*place.job("rules", "--into", "found", "--append", "--min-confidence", 1))
    runs = place.sql("SELECT mined_at, count(*) FROM found GROUP BY mined_at ORDER BY mined_at")
    assert [rules for _, rules in runs] == [2, 1]
    assert 0 < (datetime.datetime.fromisoformat(str(runs[0][0])).replace(tzinfo=None) - started).total_seconds() < 600
    assert len(run(*place.job("score", "--rules", "found", "--format", "jsonl")).stdout.splitlines()) == 1
    for wrong in (place.job("itemsets", "--into", "found"), place.job("rules", "--into", "sales")):
        assert "left as it is" in run(*wrong, "--append", status=1).stderr
    assert place.sql("SELECT count(*) FROM found") == [(3,)] and place.sql("SELECT count(*) FROM sales") == [(6,)]


def test_a_wrong_destination_is_found_before_the_source_is_read(place):
    error = run(*place.job("rules", "--where", "absent > 1", "--into", "nowhere.found"), status=1).stderr
    assert "nowhere" in error and "absent" not in error


@pytest.mark.postgres
@pytest.mark.parametrize("pull", [[], ["--pull"]])
def test_missing_rights_are_found_first(pg, postgres_url, pull):
    role = f"job_{pg.info.dbname}"
    pg.execute(
        f"CREATE ROLE {role} LOGIN PASSWORD 'x'; CREATE TABLE found (count INT); "
        f"GRANT SELECT, INSERT ON found TO {role}"
    )
    job = ["rules", "absent", "--db", postgres_url.replace("postgres@", f"{role}:x@"), *pull, *COLUMNS, "--replace"]
    for table in ("found", "other"):
        assert "permission denied" in run(*job, "--into", table, status=1).stderr


def test_rules_from_a_file_are_used_inside_the_engine(site, tmp_path):
    site.fill([[1, 2], [1, 2], [1]])
    (tmp_path / "rules.csv").write_text("antecedent,consequent,confidence\n[1],[2],0.5\n")
    data = {"source": "sales", "connection": site.connection, "basket": "basket", "item": "item"}
    with fimsql.score(**data, rules=tmp_path / "rules.csv") as scored:
        assert scored.fetchall()[0][scored.columns.index("new_count")] == 2
        scored.save("kept", append=True)
        scored.save("kept", append=True)
    assert site.run("SELECT count(DISTINCT mined_at) FROM kept") == [(2,)]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("job", "new"), [(["itemsets", "--replace"], 3), (["rules", "--replace"], 2), (["itemsets", "--append"], 4)]
)
def test_a_killed_job_leaves_the_old_rows_or_the_new(place, job, new):
    def killed(at, *arguments):
        command = [sys.executable, Path(__file__).with_name("killed.py"), at, *arguments]
        done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
        assert done.returncode in (0, -signal.SIGKILL), done.stderr
        return bool(done.returncode)

    killed(0, *place.job("itemsets", "--into", "found", "--min-count", 3, job[1]))
    for at in itertools.count(1):
        stopped = killed(at, *place.job(job[0], "--into", "found", job[1]))
        ((rows,),) = place.sql("SELECT count(*) FROM found")
        if rows != 1 or not stopped:
            break
    assert int(rows) == new and at > 1


def test_nothing_is_replaced_that_would_be_a_loss(place):
    run(*place.job("rules", "--into", "found", "--append"))
    assert "is a history" in run(*place.job("rules", "--into", "found", "--replace"), status=1).stderr
    unloaded = ["rules", "SELECT basket, nullif(item, item) AS item FROM sales", "--db", *place.flags, *COLUMNS]
    assert "no basket with an item" in run(*unloaded, "--into", "found", "--append", status=1).stderr
    other = ["rules", "SELECT 1 AS basket, 2 AS item", "--db", *place.flags, *COLUMNS]
    assert "holds no result" in run(*other, "--into", "sales", "--replace", status=1).stderr
    assert place.sql("SELECT count(*) FROM found") == [(2,)] and place.sql("SELECT count(*) FROM sales") == [(6,)]


def test_text_is_not_saved_into_a_column_of_numbers(place):
    for item in ("7", "'007'"):
        source = f"SELECT 1 AS basket, {item} AS item"
        run("items", source, "--db", *place.flags, *COLUMNS, "--into", "found", "--replace")
    assert place.sql("SELECT item FROM found") == [("007",)]


@pytest.mark.postgres
def test_a_save_is_undone_with_sqlalchemys_transaction(pg, postgres_url):
    sqlalchemy = pytest.importorskip("sqlalchemy")
    engine = sqlalchemy.create_engine(postgres_url.replace(":", "+psycopg:", 1), poolclass=sqlalchemy.NullPool)
    with engine.connect() as connection, connection.begin() as transaction:
        with fimsql.mine("SELECT 1 AS b, 2 AS i", connection=connection, basket="b", item="i") as found:
            found.itemsets().save("found")
        transaction.rollback()
    assert pg.execute("SELECT to_regclass('found')").fetchall() == [(None,)]
