"""The tables and files that a statement reads."""

from __future__ import annotations

from dataclasses import dataclass, field

import sqlglot
from sqlglot import exp

from fimsql.db.dialect import Dialect


@dataclass
class References:
    #: Of tables, views and macros: in lower case, and without their schemas.
    names: set[str] = field(default_factory=set)
    #: Each table as it is written, with such a name.
    tables: dict[str, str] = field(default_factory=dict)
    #: What DuckDB would read as a file, if there is one of that name.
    paths: set[str] = field(default_factory=set)
    #: The SQL of table functions' arguments, which may give paths.
    arguments: set[str] = field(default_factory=set)


def references(sql: str, dialect: Dialect) -> References:
    found = References()
    try:
        trees = [tree for tree in sqlglot.parse(sql, read=dialect.name) if tree]
    except sqlglot.errors.SqlglotError:
        trees = []
    if not trees or any(isinstance(tree, exp.Command) for tree in trees):
        # The engine knows syntax that sqlglot does not. Then any word may be a name, and any string a path.
        found.paths = {token.text for token in sqlglot.tokenize(sql, dialect.name)} - {"*"}
        found.names = {path.lower() for path in found.paths}
        found.tables = {dialect.quote(path): path.lower() for path in found.paths}
    for tree in trees:
        found.names |= {call.name.lower() for call in tree.find_all(exp.Anonymous)}
        for table in tree.find_all(exp.Table):
            if isinstance(table.this, exp.Func):
                found.arguments |= {argument.sql(dialect.name) for argument in table.this.iter_expressions()}
            elif not isinstance(table.parent, exp.Create | exp.Schema):
                found.names.add(table.name.lower())
                found.tables[".".join(part.sql(dialect.name) for part in table.parts)] = table.name.lower()
                found.paths.add(".".join(part.name for part in table.parts))
    return found
