"""The databases that fimsql cannot mine inside, but can pull from."""

from __future__ import annotations

from typing import Any

from fimsql.db.engines.base import packages_of
from fimsql.db.remotes.dbapi import DBAPI
from fimsql.db.remotes.mysql import MySQL
from fimsql.db.remotes.sqlite import SQLite
from fimsql.spec.errors import OptionError

__all__ = ["MySQL", "SQLite", "remote_of"]


def remote_of(connection: Any) -> DBAPI:
    if not hasattr(connection, "cursor"):
        raise OptionError(
            "`connection=` takes a connection, an engine, a session, a file or a URL, "
            f"not a {type(connection).__name__}."
        )
    packages = packages_of(connection)
    return next((kind for kind in (SQLite, MySQL) if packages & kind.drivers), DBAPI)(connection)
