"""Tells which items belong to one product range, such as the colours of a mug, from their categories or their names.

That such items sell together surprises nobody, so `findings` lists the links between different ranges first.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection

from fimsql.baskets.dataset import Dataset
from fimsql.db.query import WorkTable

#: A word tells nothing about the range if it is in over 10% of the names, and in over 10 of them.
_COMMON_SHARE, _COMMON_NAMES = 0.1, 10
#: Words are counted in the names of only this many of the commonest items.
_NAMES_READ = 20_000

#: For each item's code, the marks of its range: its nearest category, or the words of its name. Two items are of one
#: range if they share a mark. An item with no name or category is left out.
Ranges = dict[int, frozenset[str]]
#: By `same_range`, a link's place on the page: those known to be across ranges lead.
OBVIOUSNESS = {False: -1, None: 0, True: 1}


def ranges_of(data: Dataset, codes: WorkTable) -> Ranges | None:
    """Find the items' ranges. None if they have neither categories nor names, as with attributes or bare codes."""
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
    if 2 * sum(bool(words_of(name)) for (name,) in names) <= len(names):  # they are codes, a few of them letters
        return None
    common = {word for word, n in uses.items() if n > max(_COMMON_NAMES, _COMMON_SHARE * len(set(names)))}
    named = ws.fetch("analysis/ranges:names", codes=codes, labels=data.labels)
    # Items with the very same name are of one range, however common its words are.
    words = ((int(code), name.strip().casefold(), words_of(name)) for code, name in named)
    return {code: (own - common) | {f"={name}"} for code, name, own in words if own}


def of_one_range(ranges: Ranges | None, consequent: int, antecedent: Collection[int]) -> bool | None:
    """Whether the consequent is of one range with some item of the antecedent. None where that cannot be told."""
    if not ranges or consequent not in ranges:
        return None
    if any(not ranges[consequent].isdisjoint(ranges.get(code, ())) for code in antecedent):
        return True
    return False if all(code in ranges for code in antecedent) else None


def words_of(name: str) -> frozenset[str]:
    """A name's words, in lower case and singular. Codes, sizes and words as short as "of" or "oz" are left out."""
    tokens = re.findall(r"[^\W_]+", name.casefold())
    return frozenset(_singular(word) for word in tokens if word.isalpha() and (len(word) > 2 or not word.isascii()))


def _singular(word: str) -> str:
    """The same for an English noun and its plural, though not always a word: berry and berries give "berri"."""
    word = re.sub(r"(?<=..[^s])s$", "", word)
    return re.sub(r"(?<=...)e$", "", re.sub(r"y$", "i", word))


def _nearest(categories: list[str], levels: tuple[str, ...]) -> str:
    return next(each for level in levels for each in sorted(categories) if each.startswith(f"{level}="))
