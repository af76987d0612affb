"""Which items are of one range, such as the colours of a mug. That they sell together is news to nobody."""

from __future__ import annotations

import re
from collections import Counter, defaultdict

from fimsql.baskets.dataset import Dataset
from fimsql.db.query import WorkTable

#: A word tells nothing of the range if it is in more than this share of the names, and in more than so many.
_COMMON_SHARE, _COMMON_NAMES = 0.1, 10
#: The commonest items, among whose names the words are counted.
_NAMES_READ = 20_000

#: By the code of each item, the marks of its range. Two items are of one range if they have a mark in common.
Ranges = dict[int, frozenset[str]]


def ranges_of(data: Dataset, codes: WorkTable) -> Ranges | None:
    """None where the items have neither categories nor names. An attribute's value is no name."""
    ws, ancestors = data.ws, data.transactions.ancestors
    if ancestors:
        levels = data.vocabulary.families[len(data.source.attributes) :]
        categories: dict[int, list[str]] = defaultdict(list)
        for code, category in ws.fetch("analysis/ranges:categories", codes=codes, ancestors=ancestors):
            categories[int(code)].append(category)
        return {code: frozenset([_nearest(own, levels)]) for code, own in categories.items()}
    if data.source.attributes or not (data.labels or data.source.item_type == "VARCHAR"):
        return None
    counts = data.transactions.item_counts
    names = ws.fetch("analysis/ranges:commonest", counts=counts, labels=data.labels, most=_NAMES_READ)
    uses = Counter(word for name in set(names) for word in words_of(*name))
    if not uses:
        return None
    common = {word for word, n in uses.items() if n > max(_COMMON_NAMES, _COMMON_SHARE * len(set(names)))}
    named = ws.fetch("analysis/ranges:names", codes=codes, labels=data.labels)
    # Items with the very same name are of one range, however common its words are.
    return {int(code): (words_of(name) - common) | {f"={name.strip().casefold()}"} for code, name in named}


def words_of(name: str) -> frozenset[str]:
    """Without case and plural endings. What has a digit is a code or a size, and "of" or "oz" is too short to tell."""
    tokens = re.findall(r"[^\W_]+", name.casefold())
    return frozenset(_singular(word) for word in tokens if word.isalpha() and (len(word) > 2 or not word.isascii()))


def _singular(word: str) -> str:
    """The same for an English noun and its plural, though not always a word: berry and berries give "berri"."""
    word = re.sub(r"(?<=..[^s])s$", "", word)
    return re.sub(r"(?<=...)e$", "", re.sub(r"y$", "i", word))


def _nearest(categories: list[str], levels: tuple[str, ...]) -> str:
    return next(each for level in levels for each in sorted(categories) if each.startswith(f"{level}="))
