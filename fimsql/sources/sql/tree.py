"""Questions about the user's SQL, answered from sqlglot's tree of it."""

from __future__ import annotations

from dataclasses import dataclass

import sqlglot
from sqlglot import exp

from fimsql.spec.errors import OptionError

Node = exp.Expr
_EQUALITY = (exp.EQ, exp.NEQ, exp.NullSafeEQ, exp.NullSafeNEQ, exp.In)
_ORDER = (exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Between)


def parse(option: str, sql: str, dialect: str = "duckdb") -> Node:
    try:
        (tree,) = sqlglot.Dialect.get_or_raise(dialect).parse_into(exp.Condition, sql)
    except sqlglot.errors.SqlglotError as error:
        near = next((each["highlight"] for each in getattr(error, "errors", ())), None)
        raise OptionError(
            f"`{option}=` takes one SQL expression, and {sql!r} has a syntax error{f' near {near!r}' if near else ''}. "
            "A name that has spaces, or is a word of SQL such as order, goes in double quotes."
        ) from None
    except ValueError:
        raise OptionError(f"`{option}=` takes one SQL expression, not several statements.") from None
    if tree is None:
        raise OptionError(f"`{option}=` takes one SQL expression, not {sql!r}.")
    return tree


def names(tree: Node) -> set[str]:
    return {identifier.name.lower() for identifier in tree.find_all(exp.Identifier)}


@dataclass(frozen=True)
class Use:
    """Where a value ends up, once past what hands it on unchanged, such as COALESCE or a branch of CASE."""

    #: What takes the value; None if it is the whole expression's.
    parent: Node | None
    #: What it is compared with, or what may stand in its place.
    others: list[Node]
    ordered: bool
    #: An interval was added to it on the way.
    shifted: bool

    @property
    def strings(self) -> list[str]:
        return [other.name for other in self.others if other.is_string]


def use_of(node: Node) -> Use:
    others: list[Node] = []
    ordered = shifted = False
    while parent := node.parent:
        siblings = [child for child in parent.iter_expressions() if child is not node]
        if isinstance(parent, exp.If) and node is parent.this:
            operand = parent.parent.this if isinstance(parent.parent, exp.Case) else None
            others += [operand] if operand else []
            break
        if isinstance(parent, exp.Case) and node is parent.this:
            others += [branch.this for branch in parent.args["ifs"]]
            break
        if isinstance(parent, exp.If | exp.Case):
            results = (each.args["true"] if isinstance(each, exp.If) else each for each in siblings)
            others += [result for result in results if result is not parent.this]
        elif isinstance(parent, exp.Add | exp.Sub) and isinstance(siblings[0], exp.Interval):
            shifted = True
        elif isinstance(parent, (*_EQUALITY, *_ORDER, exp.Coalesce, exp.Nullif, exp.Greatest, exp.Least)):
            others += siblings
            ordered |= isinstance(parent, (*_ORDER, exp.Greatest, exp.Least))
            if isinstance(parent, exp.Predicate):
                break
        elif not isinstance(parent, exp.Paren | exp.Trim) or siblings:
            break
        node = parent
    bare = (other.this if isinstance(other, exp.Paren) else other for other in others)
    return Use(node.parent, [other for other in bare if not isinstance(other, exp.Null)], ordered, shifted)
