"""A made-up shop of any size, after the Quest generator of Agrawal and Srikant (1994).

A basket is a few patterns, drawn by weight and each with some items dropped, and some loose items. Unlike in Quest,
popularity follows Zipf's law, as in a real shop. Every draw is a hash of the seed and a position, and nothing is joined
or grouped, so the rows stream to the file and do not depend on the number of threads.
"""

from __future__ import annotations

import argparse
import os
import tempfile
from pathlib import Path

import duckdb

PATTERNS = 2_000

_MACROS = """
-- A key stands for one random thing; child(key, n) is the key of its n-th part.
CREATE MACRO child(key, n) AS hash(xor(key, CAST(n AS UBIGINT)));
CREATE MACRO uniform(key) AS CAST(key >> 11 AS DOUBLE) / 9007199254740992e0;
-- From 0 to n - 1, with a chance that falls as 1 / (rank + 5).
CREATE MACRO zipf(key, n) AS least(CAST(floor(5 * exp(uniform(key) * ln(1 + n / 5)) - 5) AS BIGINT), n - 1);
-- One part key for each of about `mean` things: mostly a few, sometimes many.
CREATE MACRO some_parts(key, mean) AS [
    child(key, n) FOR n IN range(CAST(floor(
        uniform(child(key, 1000000)) - mean / 2 * ln((1 - uniform(key)) * (1 - uniform(child(key, 1000001))))
    ) AS BIGINT))
];
-- A pattern has 2 to 6 items and a level of corruption of its own.
CREATE MACRO corrupted(pattern, draw) AS [
    child(pattern, n) FOR n IN range(2 + CAST(pattern % 5 AS BIGINT))
    IF uniform(child(draw, n)) > 0.05 + 0.4 * uniform(pattern)
];
"""

# Patterns, of 3 items on average once corrupted, fill 40% of a basket. The 1.02 makes up for items drawn twice.
_ROWS = """
WITH keys AS (
    SELECT range + 1 AS basket, child(child(hash({seed}::BIGINT), 0), range) AS key FROM range({baskets})
), draws AS (
    SELECT
        basket,
        [child(key, 0)] || some_parts(child(key, 1), {loose}::DOUBLE) AS loose,
        [
            {{'pattern': child(child(hash({seed}::BIGINT), 1), zipf(draw, {patterns})), 'draw': draw}}
            FOR draw IN some_parts(child(key, 2), {planted}::DOUBLE)
        ] AS planted
    FROM keys
)
SELECT basket, unnest(list_sort(list_distinct([
    -- Multiplying by a large prime shuffles the ids, so that they say nothing of popularity.
    CAST(1 + zipf(part, {items}) * 2654435761 % {items} AS INTEGER)
    FOR part IN loose || flatten([corrupted(p.pattern, p.draw) FOR p IN planted])
]))) AS item
FROM draws
"""


def generate(
    path: str | os.PathLike[str],
    baskets: int,
    items: int = 50_000,
    size: float = 12,
    seed: int = 0,
    *,
    threads: int | None = None,
) -> int:
    """Write `baskets` baskets of about `size` distinct items to a Parquet file, and return the number of rows."""
    if not (baskets >= 1 and 1 <= size <= min(items, 1000) and items < 2**31):
        raise ValueError("baskets must be at least 1, size from 1 to 1,000, and items from size to 2^31 - 1")
    further = 1.02 * (size - 1)  # beyond the one item that every basket has
    rows = _ROWS.format(
        seed=int(seed),
        baskets=int(baskets),
        items=int(items),
        patterns=PATTERNS,
        loose=0.6 * further,
        planted=0.4 * further / 3,
    )
    target = Path(path)
    # Made beside the target and then moved, so that an interrupted run leaves no part of a file.
    with (
        tempfile.TemporaryDirectory(dir=target.parent) as scratch,
        duckdb.connect(config={"threads": threads} if threads else {}) as connection,
    ):
        draft = Path(scratch, "rows.parquet")
        connection.execute(f"SET enable_progress_bar = false; {_MACROS}")
        ((written,),) = connection.execute(f"COPY ({rows}) TO ? (FORMAT parquet)", [str(draft)]).fetchall()
        draft.replace(target)
    return int(written)


def main() -> None:
    parser = argparse.ArgumentParser(description="Write a made-up shop to Parquet, as columns basket and item.")
    parser.add_argument("path", type=Path)
    parser.add_argument("--baskets", type=int, default=100_000, help="default: %(default)s")
    parser.add_argument("--items", type=int, default=50_000, help="default: %(default)s")
    parser.add_argument("--size", type=float, default=12, help="mean items in a basket; default: %(default)s")
    parser.add_argument("--seed", type=int, default=0, help="default: %(default)s")
    options = parser.parse_args()
    if options.path.suffix != ".parquet":
        parser.error("the path must end in .parquet")
    try:
        print(f"{generate(**vars(options)):,} rows in {options.path}")
    except (ValueError, OSError) as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
