"""Loads a source and hands back its baskets, with no mining in between."""

from collections import defaultdict
from contextlib import closing
from types import SimpleNamespace

from fimsql.db.connect import connect
from fimsql.sources import load
from fimsql.spec.source import SourceSpec


def read(source, connection=None, carry=None, **options):
    spec = SourceSpec.of({"source": source, **options, **(carry or {})})
    with closing(connect(connection, source)) as ws:
        rows = load(ws, spec)
        key = [f"key{at + 1}" for at in range(len(rows.keys))] + [
            f"segment{at + 1}" for at in range(len(rows.segments))
        ]
        fetched = ws.engine.fetch(f"SELECT {', '.join([*key, *rows.carried])}, item FROM {rows.table}")
        ((distinct,),) = ws.engine.fetch(f"SELECT count(*) FROM (SELECT item FROM {rows.table} GROUP BY item)")
    grouped = defaultdict(set)
    for row in fetched:
        grouped[row[: len(key)]].update({row[-1]} - {None})
    baskets = sorted(map(sorted, grouped.values()))
    return SimpleNamespace(baskets=baskets, rows=fetched, distinct=distinct, notes=" ".join(ws.notes), **vars(rows))


def write(folder, content, name="sales.csv"):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path
