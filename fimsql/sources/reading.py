"""What a caller asks of a source, and what it gets."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fimsql.db.workspace import WorkTable
    from fimsql.layouts import Layout


@dataclass(frozen=True)
class Reading:
    """How to read baskets from a source."""

    layout: Layout | str | None = None
    basket: tuple[str, ...] = ()
    item: str | None = None
    where: str | None = None
    by: tuple[str, ...] = ()
    ignore_case: bool = False
    #: Other columns to carry along, by role: label (text), value (a number), customer, time.
    carry: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Relation:
    """A source opened as a table."""

    #: What follows FROM, in the engine's dialect: write `{{ relation.sql | native }}`.
    sql: str
    #: Names, with their types as DuckDB names them.
    columns: dict[str, str]


@dataclass(frozen=True)
class BasketRows:
    """Any layout, as a row per basket and item. Repeats may remain.

    The columns of `table` are key1..keyN (never NULL), item (NULL where it is blank, and once for an empty basket),
    segment1..segmentM, and one for each role carried.
    """

    #: A work table, or a subquery in parentheses, ready for a template: cheap, and the same rows each time.
    table: WorkTable | str
    #: The user's names for key1..keyN; just "basket" where rows or lines were numbered.
    keys: tuple[str, ...]
    #: There is one key, and it is an integer of at most 64 bits.
    integer_key: bool
    item_type: str
    segments: tuple[str, ...] = ()
    carried: tuple[str, ...] = ()
    #: With the attributes layout, the columns that items come from.
    attributes: tuple[str, ...] = ()
    baskets_before_where: int | None = None
    rows_without_basket: int = 0
