"""Writes shop_regulars.csv: a year of the made-up grocer's regulars, with planted substitutes and sequences."""

from __future__ import annotations

import csv
import random
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

CUSTOMERS, DAYS = 250, 365
EVERYDAY = {"bread": 9, "bananas": 7, "eggs": 4, "apples": 4, "pasta": 3, "cheddar": 3, "chocolate": 3, "rice": 2}
EVERYDAY |= dict.fromkeys(["soup", "jam", "tea", "onions", "crisps", "tomatoes", "chicken", "water"], 1)
#: The chance that an order has one of two kinds. A customer has a favourite, but buys both.
KINDS = {("whole milk", "oat milk"): 0.5, ("butter", "margarine"): 0.3}
#: The share of customers who buy the first, then what most of them buy later, and after how many days.
SEQUELS = [(0.4, "printer", "ink", 30), (0.25, "coffee machine", "descaler", 90), (0.2, "barbecue", "charcoal", 7)]


def orders_of(rng: random.Random) -> dict[int, set[str]]:
    """One customer's, by day."""
    leanings = {kinds: rng.choice([0.3, 0.7]) for kinds in KINDS}
    days = rng.sample(range(DAYS), min(60, 2 + int(rng.lognormvariate(1.9, 0.8))))
    orders: dict[int, set[str]] = {day: set() for day in days}
    for share, first, then, wait in SEQUELS:
        if rng.random() < share:
            orders.setdefault(day := rng.randrange(DAYS - wait - 3), set()).add(first)
            if rng.random() < 0.8:
                orders.setdefault(day + wait + rng.choice([-2, -1, 0, 0, 0, 1, 2]), set()).add(then)
    for products in orders.values():
        products.update(rng.choices(list(EVERYDAY), list(EVERYDAY.values()), k=rng.randint(1, 4)))
        for kinds, chance in KINDS.items():
            if rng.random() < chance:
                products.add(kinds[rng.random() < leanings[kinds]])
    return orders


def order_lines(seed: int = 0) -> Iterator[tuple[object, ...]]:
    rng = random.Random(seed)
    orders = sorted(
        (day, f"C{number:04}", sorted(products))
        for number in range(1, CUSTOMERS + 1)
        for day, products in orders_of(rng).items()
    )
    for order, (day, customer, products) in enumerate(orders, 1):
        yield from ((order, date(2025, 1, 1) + timedelta(day), customer, product) for product in products)


def write(folder: Path) -> None:
    with (folder / "shop_regulars.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows([["order_id", "day", "customer", "product"], *order_lines()])


if __name__ == "__main__":
    write(Path(__file__).parent)
