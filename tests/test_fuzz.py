"""A made-up table, written in random ordinary ways, gives the clean result or a refusal, and never another result.

FIMSQL_SEEDS sets how many are tried.
"""

import csv
import datetime
import gzip
import io
import json
import os
import random

import pytest
from basket_rows import read, write

from fimsql import File, OptionError, SourceError

SEEDS = int(os.environ.get("FIMSQL_SEEDS", 40))
NAMES = ["tea", "green tea", "a,b", "it's", 'x "y"', "é", "007", "7", "#1", "a;b", "Total Care", "=1+1"]
DAYS = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d/%m/%y", "%m/%d/%y", "%y-%m-%d", "%d %b %Y", "%b %d, %Y"]
CUT = datetime.date(2024, 2, 1)


def orders(rng):
    return [
        {
            "id": number + 100,
            "day": CUT + datetime.timedelta(rng.randint(-40, 40)),
            "paid": rng.random() < 0.7,
            "lines": [(item, rng.choice([0.5, 2.25, 12.0, 1234.5])) for item in rng.sample(NAMES, rng.randint(1, 4))],
        }
        for number in range(rng.choice([3, 8, 40]))
    ]


def delimited(rng, rows, delimiter):
    text = io.StringIO()
    quoting = rng.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL])
    csv.writer(text, delimiter=delimiter, lineterminator=rng.choice(["\n", "\r\n"]), quoting=quoting).writerows(rows)
    return text.getvalue()


def packed(rng, text):
    data = text.encode(rng.choice(["utf-8", "utf-8", "utf-8-sig", "utf-16"]))
    return gzip.compress(data) if rng.random() < 0.15 else data


def export(rng, made):
    """The file, its settings, and what its columns are called."""
    day, delimiter, prefix = rng.choice(DAYS), rng.choice(",;\t|"), rng.choice(["", "", "#", "A-"])
    once, subtotals, comma = (rng.random() < 0.3 for _ in range(3))
    rows = []
    for order in made:
        fields = [order["day"].strftime(day), "paid" if order["paid"] else "open"]
        for at, (item, price) in enumerate(order["lines"]):
            amount = str(price).replace(".", "," if comma else ".")
            rows.append([f"{prefix}{order['id']}", item, amount, *(["", ""] if once and at else fields)])
        rows += [[f"{prefix}{order['id']} Total", "", "9", "", ""]] * subtotals
        rows += [[rng.choice(["", "NULL", "\\N"]), "", "1", "", ""]] * (rng.random() < 0.05)
        rows += [[""] * 5] * (rng.random() < 0.05)
    names = ["id", "item", "price", "day", "status"]
    if rng.random() < 0.2:
        return delimited(rng, rows, delimiter), {"no_header": True}, [f"column{at}" for at in range(1, 6)]
    title = rng.choice([[], [], [["Orders, by day"], []], [["Orders", "", "", "", ""]]])
    rows.insert(rng.randrange(len(rows)), names) if rng.random() < 0.15 else None
    return delimited(rng, [*title, names, *rows], delimiter), {}, names


def outcome(source, **options):
    try:
        return sorted(sorted(map(str, basket)) for basket in read(source, **options).baskets)
    except (SourceError, OptionError):
        return None


def rows_case(rng, folder):
    made = orders(rng)
    text, settings, (key, item, price, day, status) = export(rng, made)
    where, keep = rng.choice(
        [
            (None, lambda order, amount: True),
            (f"{day} >= '{CUT}'", lambda order, amount: order["day"] >= CUT),
            (f"{day} <> '' AND {day} < '1 Feb 2024'", lambda order, amount: order["day"] < CUT),
            (f"{status} = 'paid' AND {price} > 2", lambda order, amount: order["paid"] and amount > 2),
        ]
    )
    kept = ([name for name, amount in order["lines"] if keep(order, amount)] for order in made)
    source = File(write(folder, packed(rng, text)), **settings)
    return outcome(source, basket=key, item=item, where=where), sorted(sorted(basket) for basket in kept if basket)


def lines_case(rng, folder):
    baskets = [[item for item, _ in order["lines"]] for order in orders(rng)] * 2 + [["tea", "é"]] * 3
    numbered, width = rng.random() < 0.3, rng.choice([0, 5])
    rows = [[at + 1] * numbered + basket + [""] * (width - len(basket)) for at, basket in enumerate(baskets)]
    top = rng.choice(["", "", "# made up\n", "Baskets of May\n", "sales\n\n", "item1,item2\n"])
    path = write(folder, packed(rng, top + delimited(rng, rows, rng.choice(",\t|"))))
    basket = "column1" if numbered and rng.random() < 0.8 else None
    return outcome(path, layout="baskets", basket=basket), sorted(map(sorted, baskets))


def attributes_case(rng, folder):
    rows = [[rng.choice(["red", "dark blue", "it's", ""]), rng.choice("xy"), rng.choice("01")] for _ in range(30)]
    names, form = ["colour", "kind", "flag"], rng.choice(["csv", "headless", "dense", "sparse", "jsonl"])
    quoted = [["'{}'".format(cell.replace("'", "\\'")) if cell else "?" for cell in row] for row in rows]
    arff = "@relation r\n@attribute colour string\n@attribute kind {x,y}\n@attribute flag {0,1}\n@data\n"
    sparse = (", ".join(f"{at} {cell}" for at, cell in enumerate(row) if cell not in ("'x'", "'0'")) for row in quoted)
    text = {
        "csv": delimited(rng, [names, *rows], rng.choice(",;\t")),
        "headless": delimited(rng, rows, ","),
        "dense": arff + "".join(rng.choice([",", ", "]).join(row) + "\n" for row in quoted),
        "sparse": arff + "".join(f"{{{entries}}}\n" for entries in sparse),
        "jsonl": "".join(json.dumps(dict(zip(names, row, strict=True))) + "\n" for row in rows),
    }[form]
    path = write(
        folder, packed(rng, text), {"dense": "a.arff", "sparse": "a.arff", "jsonl": "a.jsonl"}.get(form, "a.csv")
    )
    clean = sorted(sorted(f"{name}={cell}" for name, cell in zip(names, row, strict=True) if cell) for row in rows)
    return outcome(path, layout="attributes"), clean


@pytest.mark.parametrize("case", [rows_case, lines_case, attributes_case])
@pytest.mark.variations
def test_the_clean_result_or_a_refusal(tmp_path, case):
    outcomes = {seed: case(random.Random(seed), tmp_path) for seed in range(SEEDS)}
    assert [seed for seed, (found, clean) in outcomes.items() if found not in (None, clean)] == []
    assert sum(found is not None for found, _ in outcomes.values()) > SEEDS / 3


@pytest.mark.parametrize(
    ("name", "text", "options"),
    [
        (
            "a.csv",
            "id,item,day\n" + '1,"a,b",31/01/2024\n' * 5,
            {"basket": "id", "item": "item", "where": "year(day) > 0"},
        ),
        ("a.csv", "id,p,q\n1,1,0\n2,x,\n", {"layout": "onehot", "basket": "id"}),
        ("a.dat", "@ITEM=1=tea\n1 2 3\n2 3\n", {}),
        ("a.txt", "'green tea' mug\n{tea}\n", {"layout": "baskets"}),
        ("a.arff", "@relation r\n@attribute a {x,'y z'}\n@attribute n real\n@data\nx,1\n{0 'y z', 1 2}\n", {}),
        ("a.jsonl", '{"id": 1, "item": ["a"]}\n' * 3, {"layout": "lists", "item": "item"}),
    ],
    ids=["rows", "onehot", "spmf", "arules", "arff", "json"],
)
@pytest.mark.variations
def test_damage_gives_a_result_or_a_clear_error(tmp_path, name, text, options):
    refusals = 0
    for seed in range(SEEDS // 2):
        rng, data = random.Random(seed), bytearray(text.encode())
        for _ in range(rng.randint(1, 3)):
            at, byte = rng.randrange(len(data) + 1), bytes([rng.choice(b"\"',\n\r\0\xff{} 9")])
            data[at : at + rng.choice([0, 1, 4, 99])] = byte * rng.randrange(2)
        try:
            read(write(tmp_path, bytes(data), name), **options)
        except (SourceError, OptionError):  # any other, such as the engine's own words, fails the test
            refusals += 1
    assert refusals
