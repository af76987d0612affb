"""A source once it is open, before its layout is known."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field

from fimsql.layouts import File
from fimsql.sources.columns import find_title
from fimsql.sources.reading import Relation


@dataclass(frozen=True)
class Needs:
    """The columns that a run will use. A text file types only these."""

    #: Ids and items, which must lose nothing.
    exact: Collection[str] = ()
    #: Columns in the user's SQL, to be numbers and dates where they look like them.
    typed: Collection[str] = ()
    #: Those of them that the SQL takes for text.
    textual: Collection[str] = ()
    #: The many columns of a wide layout, left as they are.
    cells: Collection[str] = ()
    #: A row of blanks may be a basket in which nothing is ticked.
    unticked: bool = False


@dataclass
class Table:
    relation: Relation
    #: Scanning it is cheap, and gives the same rows each time.
    stable: bool = False
    #: Each column's name as the user wrote it. SQL cannot hold both Milk and milk, or a blank.
    titles: dict[str, str] = field(default_factory=dict)
    #: Set where the values are text from a file, which is trimmed and typed.
    file: File | None = None
    #: Files with semicolons come from places where 1.234 may be over a thousand.
    semicolons: bool = False
    #: For columns of a text file, the column that holds their values without loss.
    exact: dict[str, str] = field(default_factory=dict)
    #: Why columns stayed text, for when the user's SQL takes them for numbers.
    doubts: list[str] = field(default_factory=list)
    #: "dmy" or "mdy", where the file writes its dates so.
    date_order: str | None = None

    def __post_init__(self) -> None:
        self.titles = self.titles or {column: column for column in self.relation.columns}

    def find(self, name: str, option: str) -> str:
        return find_title(self.titles, name, option)

    def read(self, needs: Needs) -> Table:
        """The table with at least these columns ready."""
        return self
