"""What every layout comes to."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from fimsql.db.query import Relation
from fimsql.spec.times import Clock


@dataclass(frozen=True)
class BasketRows:
    """Any layout, as a row per basket and item. Repeats may remain.

    The columns of `table` are key1..keyN (never NULL), item (NULL where it is blank, and once for an empty basket),
    segment1..segmentM, and one for each role carried.
    """

    #: Cheap to read, and the same each time.
    table: Relation
    #: The user's names for key1..keyN; just "basket" where rows or lines were numbered.
    keys: tuple[str, ...]
    #: There is one key, and it is an integer of at most 64 bits.
    integer_key: bool
    item_type: str
    segments: tuple[str, ...] = ()
    carried: tuple[str, ...] = ()
    #: With the attributes layout, the columns that items come from.
    attributes: tuple[str, ...] = ()
    #: The names of the source's columns, used or not, where a row is one item of a basket.
    titles: tuple[str, ...] = ()
    baskets_before_where: int | None = None
    rows_without_basket: int = 0
    #: These two are for histories and sessions.
    rows_without_time: int = 0
    clock: Clock | None = None
    #: Where a file gives its codes names, which are the items: each name by its code.
    aliases: Mapping[str, str] = field(default_factory=dict)
