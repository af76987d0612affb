"""Writes shop.csv and shop_products.csv: a year of orders at a made-up grocer, with habits planted in them."""

from __future__ import annotations

import csv
import random
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path

ORDERS = 3_600
CUSTOMERS = 400
STORES = {"Centre": 4, "Harbour": 3, "Station": 3}  # and their shares of the customers
LOYAL_CUSTOMER = "C0123"

# department -> category -> product -> (price in cents, weight as a purchase of its own)
SHELVES: dict[str, dict[str, dict[str, tuple[int, float]]]] = {
    "fresh": {
        "dairy": {"milk": (115, 30), "butter": (229, 4), "eggs": (259, 8), "yoghurt": (89, 6), "cream": (139, 1)},
        "cheese": {"cheddar": (349, 4), "parmesan": (429, 1), "mozzarella": (149, 1)},
        "fruit": {"bananas": (129, 16), "apples": (219, 9), "lemons": (99, 2), "strawberries": (329, 2)},
        "vegetables": {"tomatoes": (199, 5), "onions": (99, 5), "potatoes": (189, 5), "avocados": (239, 2)},
        "herbs": {"basil": (119, 0.5), "dill": (119, 0.3)},
        "meat": {"minced beef": (499, 2), "chicken": (589, 4), "bacon": (279, 2), "sausages": (379, 2)},
        "fish": {"salmon": (699, 1), "prawns": (549, 1)},
    },
    "bakery": {
        "loaves": {"bread": (189, 18), "burger buns": (159, 1), "tortillas": (169, 1)},
        "pastries": {"croissant": (109, 2), "muffin": (139, 2)},
    },
    "pantry": {
        "staples": {"pasta": (119, 3), "rice": (179, 3), "beans": (89, 2)},
        "sauces": {"tomato sauce": (169, 1), "pesto": (249, 1), "curry paste": (229, 0.3), "salsa": (199, 0.5)},
        "tins": {"coconut milk": (159, 0.4), "sardines": (149, 0.2), "soup": (139, 2)},
        "baking": {"flour": (109, 1), "sugar": (119, 2)},
        "breakfast": {"corn flakes": (249, 2), "jam": (219, 1), "marmalade": (229, 0.2), "honey": (399, 1)},
        "snacks": {"crisps": (149, 4), "chocolate": (179, 6), "biscuits": (129, 3), "peanuts": (169, 2)},
    },
    "drinks": {
        "hot drinks": {"coffee": (279, 5), "tea": (239, 3)},
        "soft drinks": {"orange juice": (209, 4), "water": (69, 6), "tonic": (119, 0.5)},
        "alcohol": {"beer": (549, 3), "red wine": (799, 2), "white wine": (749, 2), "gin": (1699, 0.3)},
    },
    "home": {
        "baby": {"nappies": (899, 0.4), "baby wipes": (199, 0.4)},
        "household": {"toilet paper": (399, 4), "washing-up liquid": (159, 2), "newspaper": (200, 1)},
    },
}

# What shoppers come for: (weight, the chance of each product).
ERRANDS = [
    (10, {"pasta": 0.95, "tomato sauce": 0.8, "parmesan": 0.45, "minced beef": 0.35, "red wine": 0.2}),
    (3, {"pasta": 0.9, "pesto": 0.9, "parmesan": 0.3}),
    (6, {"flour": 0.9, "sugar": 0.75, "eggs": 0.75, "butter": 0.65}),
    (5, {"curry paste": 0.9, "coconut milk": 0.8, "rice": 0.8, "chicken": 0.6}),
    (4, {"tortillas": 0.9, "salsa": 0.75, "avocados": 0.6, "beans": 0.5}),
    (4, {"tomatoes": 0.9, "mozzarella": 0.9, "basil": 0.7}),
    (4, {"burger buns": 0.9, "minced beef": 0.8, "cheddar": 0.55, "onions": 0.4}),
    (7, {"corn flakes": 0.9, "milk": 0.85, "bananas": 0.3}),
    (6, {"bread": 0.9, "butter": 0.6, "jam": 0.55}),
    (4, {"bacon": 0.9, "eggs": 0.85, "sausages": 0.4, "beans": 0.3}),
    (4, {"tea": 0.9, "biscuits": 0.7, "milk": 0.4}),
    (3, {"nappies": 0.9, "baby wipes": 0.8}),
]
FISH_SUPPER = {"salmon": 0.9, "lemons": 0.75, "dill": 0.65, "white wine": 0.4}
COMMUTE = {"newspaper": 0.9, "water": 0.6, "muffin": 0.5}
MORNING = {"coffee": 0.9, "croissant": 0.85, "orange juice": 0.3}
EVENING = [(20, {"beer": 0.9, "crisps": 0.75, "peanuts": 0.4}), (8, {"gin": 0.85, "tonic": 0.9, "lemons": 0.5})]

TAXONOMY = [
    (product, category, department)
    for department, categories in SHELVES.items()
    for category, products in categories.items()
    for product in products
]
PRICES = {product: SHELVES[department][category][product][0] for product, category, department in TAXONOMY}
WEIGHTS = [SHELVES[department][category][product][1] for product, category, department in TAXONOMY]
IDS = {product: f"P{number:03}" for number, product in enumerate(PRICES, 1)}


def errands(store: str, time: datetime) -> list[tuple[int, dict[str, float]]]:
    """What people come for at this store and time."""
    here = [*ERRANDS, (6, {"strawberries": 0.95, "cream" if time.month <= 6 else "yoghurt": 0.8})]
    if store == "Harbour":
        here.append((14, FISH_SUPPER))
    if store == "Station":
        here.append((12, COMMUTE))
    if time.hour < 11:
        here.append((30, MORNING))
    if time.hour >= 17:
        here += EVENING
    return here


def basket(rng: random.Random, store: str, time: datetime, customer: str) -> list[str]:
    weights, lists = zip(*errands(store, time), strict=True)
    chosen = rng.choices(lists, weights, k=rng.choices([0, 1, 2], [20, 65, 15])[0])
    products = [product for errand in chosen for product, chance in errand.items() if rng.random() < chance]
    if customer == LOYAL_CUSTOMER:
        products += ["sardines", "marmalade"]
    extras = rng.choices(range(5), [22, 32, 25, 14, 7])[0]
    products += rng.choices(list(PRICES), WEIGHTS, k=extras if products else max(extras, 1))
    return list(dict.fromkeys(products))


def order_lines(seed: int = 0) -> Iterator[tuple[object, ...]]:
    rng = random.Random(seed)
    homes = {f"C{number:04}": rng.choices(list(STORES), list(STORES.values()))[0] for number in range(1, CUSTOMERS + 1)}
    visits = [7 if customer == LOYAL_CUSTOMER else 0.3 + 1.4 * rng.random() for customer in homes]
    times = sorted(
        datetime(2025, 1, 1, 8) + timedelta(days=int(365 * rng.random()), minutes=int(13 * 60 * rng.random()))
        for _ in range(ORDERS)
    )
    for order, time in enumerate(times, 1):
        (customer,) = rng.choices(list(homes), visits)
        store = homes[customer] if rng.random() < 0.85 else rng.choices(list(STORES))[0]
        for product in basket(rng, store, time, customer):
            (quantity,) = rng.choices([1, 2, 3], [80, 16, 4])
            price, amount = (f"{cents / 100:.2f}" for cents in (PRICES[product], PRICES[product] * quantity))
            yield order, time, store, customer, IDS[product], product, quantity, price, amount


def write(folder: Path) -> None:
    for name, header, rows in (
        ("shop.csv", "order_id time store customer product_id product quantity price amount", order_lines()),
        ("shop_products.csv", "product category department", TAXONOMY),
    ):
        with (folder / name).open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, lineterminator="\n").writerows([header.split(), *rows])


if __name__ == "__main__":
    write(Path(__file__).parent)
