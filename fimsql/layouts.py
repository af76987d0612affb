"""How baskets are laid out in a source, and how a file is to be read."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from fimsql.errors import OptionError


@dataclass(frozen=True)
class Rows:
    """One row per basket and item, in the columns that `basket=` and `item=` name."""


@dataclass(frozen=True)
class Baskets:
    """A text file or sheet with one basket a line and no header."""


@dataclass(frozen=True)
class Lists:
    """One row per basket, `item=` being a list or delimited text. The separator is found if only one can be meant."""

    separator: str | None = None


@dataclass(frozen=True)
class OneHot:
    """A column per item, holding 0/1, a quantity, true/false or yes/no. By default, every column but the basket's."""

    columns: Sequence[str] = ()


@dataclass(frozen=True)
class Attributes:
    """A column per attribute, giving items `column=value`. `bins` maps a column to cut points or quantiles."""

    columns: Sequence[str] = ()
    bins: Mapping[str, int | Sequence[float]] = field(default_factory=dict)


Layout = Rows | Baskets | Lists | OneHot | Attributes

LAYOUTS: dict[str, type[Layout]] = {
    "rows": Rows,
    "baskets": Baskets,
    "lists": Lists,
    "onehot": OneHot,
    "attributes": Attributes,
}


@dataclass(frozen=True)
class File:
    """A file, a glob or `-`, with the settings that it cannot tell by itself."""

    path: str | os.PathLike[str]
    #: A workbook's sheet, by name or by number from 1.
    sheet: str | int | None = None
    delimiter: str | None = None
    encoding: str | None = None
    #: Lines to pass over at the top.
    skip: int | None = None
    #: The decimal mark, "." or ",", where numbers such as 1,234 leave it open.
    decimal: str | None = None
    #: "dmy" or "mdy", where dates such as 01/02/2024 leave it open.
    dates: str | None = None

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise OptionError(f"`decimal={self.decimal}` must be a point or a comma.")
        if self.dates not in (None, "dmy", "mdy"):
            raise OptionError(f"`dates={self.dates}` must be dmy or mdy.")
        if self.skip is not None and not (isinstance(self.skip, int) and self.skip >= 0):
            raise OptionError(f"`skip={self.skip}` must be a number of lines.")
