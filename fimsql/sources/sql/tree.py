"""Questions about the user's SQL, answered from sqlglot's tree of it."""

from __future__ import annotations

from collections.abc import Iterator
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


def starts(node: Node) -> list[int]:
    """Where its names start in the SQL."""
    return sorted(name.meta["start"] for name in node.find_all(exp.Identifier) if "start" in name.meta)


def columns(tree: Node) -> Iterator[tuple[Node, list[exp.Identifier]]]:
    """What may name a column of the table, with the parts of that name. A subquery's own columns are passed over."""
    for node in tree.find_all(exp.Column, exp.Identifier):
        select = node.find_ancestor(exp.Select)
        if select and select.find(exp.From):
            continue
        if isinstance(node, exp.Column):
            parts = [part for part in node.parts if isinstance(part, exp.Identifier) and "start" in part.meta]
            yield from [(node, parts)] * bool(parts)
        elif isinstance(node, exp.Identifier) and isinstance(node.parent, exp.Dot) and node is node.parent.this:
            yield node, [node]  # as in day.year()


def is_parsed(node: Node) -> bool:
    """Whether it stands inside strptime(), for which the user gives the format."""
    while node.parent and not isinstance(node, exp.StrToTime) and "strptime" not in node.name.lower():
        node = node.parent
    return isinstance(node, exp.StrToTime) or "strptime" in node.name.lower()


def without_tidying(sql: str) -> str:
    """Without trim(name) and nullif(name, ''), which change nothing in a text file, and would not take a date."""
    try:
        tokens = sqlglot.tokenize(sql, "duckdb")
    except sqlglot.errors.TokenError:
        return sql
    for at, token in enumerate(tokens):
        words = ["''" if sql[each.start : each.end + 1] == "''" else each.text.lower() for each in tokens[at : at + 6]]
        trims = words[:2] + words[3:4] == ["trim", "(", ")"]
        tidies = trims or words[:2] + words[3:] == ["nullif", "(", ",", "''", ")"]
        if tidies and sql[tokens[at + 2].start] != "'":
            for gone in (token, *tokens[at + 3 : at + 5] * (words[0] == "nullif")):
                sql = sql[: gone.start] + " " * (gone.end - gone.start + 1) + sql[gone.end + 1 :]
    return sql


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
