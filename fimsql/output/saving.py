"""Saves a result as a table, and loses nothing of the user's."""

from __future__ import annotations

from fimsql.db.engines.base import Columns
from fimsql.db.names import name_parts
from fimsql.db.session import Session
from fimsql.sources import Inputs
from fimsql.spec.errors import OptionError


def save(ws: Session, name: str, select: str, replace: bool, inputs: Inputs, no_baskets: bool) -> None:
    engine = ws.engine
    table = engine.destination(name)
    old = engine.columns_of(table)
    if old is None:
        return engine.save(table, select, replace=False)
    if not replace:
        raise OptionError(f"The table {name} already exists. Choose another name, or add `replace=True`.")
    if no_baskets:
        raise OptionError(f"The source gave no basket, so {name} is left as it is. Check the source and `where=`.")
    new = engine.describe(select)
    if _by_name(old) == _by_name(new):
        spelled = {column.lower(): column for column, _ in old}
        return engine.refill(table, [spelled[column.lower()] for column, _ in new], select)
    if old in map(engine.columns_of, inputs.tables(name_parts(ws.dialect, name)[-1])):
        raise OptionError(f"{name} is an input of this run, and would be lost. Save to another table.")
    if dependents := engine.dependents(table):
        raise OptionError(
            f"{name} has other columns than this result, and replacing it would break {', '.join(dependents[:5])}. "
            "Save to another table, or drop that one yourself."
        )
    return engine.save(table, select, replace=True)


def _by_name(columns: Columns) -> dict[str, str]:
    return {name.lower(): kind for name, kind in columns}
