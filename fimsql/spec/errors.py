"""The errors that fimsql raises on purpose. Each message names the cause and the remedy."""

from __future__ import annotations

import importlib
import re
from collections.abc import Collection
from types import ModuleType
from typing import Self

from fimsql.spec.wording import Note


class FimsqlError(Exception):
    """The base class of every error that fimsql raises on purpose."""

    #: What the user can do about it, a clause each, such as "set `max_length=`".
    remedies: tuple[str, ...] = ()

    @property
    def words(self) -> str:
        """The message with each option as `name=value`, to be spelled for Python or for the command line."""
        cause, _, rest = (str(self.args[0]) if self.args else "").partition("\n")
        if self.remedies:
            *first, last = self.remedies
            advice = ", ".join([*first, f"or {last}" if first else last])
            cause += f" {advice[0].upper()}{advice[1:]}."
        return f"{cause}\n{rest}" if rest else cause

    def advising(self, *remedies: str) -> Self:
        """Set the remedies, which are shown after the message's first line, and return this error."""
        self.remedies = remedies
        return self

    def keep_remedies(self, options: Collection[str]) -> None:
        """Drop the advice about options that the function at hand does not take."""
        self.remedies = tuple(each for each in self.remedies if set(re.findall(r"`(\w+)=", each)) <= set(options))

    def __str__(self) -> str:
        return Note(self.words)


class OptionError(FimsqlError, ValueError):
    """An option's value, or a combination of options, makes no sense."""


class SourceError(FimsqlError, ValueError):
    """The data cannot be found, or cannot be read as asked."""


class LimitError(FimsqlError):
    """The result would be larger than `max_itemsets` or `max_rules`."""


class EngineError(FimsqlError):
    """The database refused a statement, which `sql` holds."""

    sql: str | None = None


def optional(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say which extra installs it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise FimsqlError(f"This needs {module}: install fimsql with the [{extra}] extra.") from error
