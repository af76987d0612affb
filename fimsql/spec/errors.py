"""The errors that fimsql raises on purpose. Each message names the cause and the remedy."""

from __future__ import annotations

import importlib
from types import ModuleType

from fimsql.spec.wording import Note


class FimsqlError(Exception):
    """The base of them all."""

    @property
    def words(self) -> str:
        """The message with each option as `name=value`, to be spelled for Python or for the command line."""
        return str(self.args[0]) if self.args else ""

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
