import importlib.util
import os
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

ROOT = Path(__file__).parents[1]


def need(present, what):
    """Skip without an optional thing, which is a module's name or a truth value. CI must have everything."""
    if isinstance(present, str):
        present = importlib.util.find_spec(present)
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


@pytest.fixture(scope="session")
def shared():
    """The folder of public data sets, which may not be redistributed with the project."""
    folder = Path(os.environ.get("FIMSQL_DATA", ROOT.parent / "shared" / "data"))
    need(folder.is_dir(), "the public data sets")
    return folder


@pytest.fixture
def con():
    with duckdb.connect() as connection:
        yield connection


def fill(con, baskets, table="sales", kind="INTEGER"):
    """Make table(basket, item), with a NULL item for an empty basket."""
    rows = [(number, item) for number, basket in enumerate(baskets) for item in basket or [None]]
    con.execute(
        f"CREATE OR REPLACE TABLE {table} AS SELECT unnest(?::INTEGER[]) AS basket, unnest(?::{kind}[]) AS item",
        [[row[0] for row in rows], [row[1] for row in rows]],
    ).fetchall()


def work_tables(con):
    tables = "SELECT table_name FROM information_schema.tables WHERE table_name LIKE 'fimsql%'"
    return con.execute(tables).fetchall()


def run(*arguments, status=0, **settings):
    """Run the command line in its own process."""
    done = subprocess.run(
        [sys.executable, "-m", "fimsql", *map(str, arguments)], capture_output=True, encoding="utf-8", **settings
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == status, done.stderr
    return done
