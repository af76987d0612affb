"""How an engine spells SQL. Templates are written in DuckDB's dialect and carried to the others from here."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

_NATIVE = re.compile(r"__native_([0-9a-f]*)__")


@dataclass(frozen=True)
class Dialect:
    """`primitives` spells the DuckDB functions that sqlglot cannot be trusted with; {0}, {1} are the arguments.

    The entry `row_id` stands for `row_number() OVER ()`, which templates use only to get distinct integers.
    """

    name: str
    primitives: Mapping[str, str] = field(default_factory=dict)
    quote_mark: str = '"'
    binary_text: str = "{0}"  # text that compares and sorts by its bytes

    def quote(self, name: str) -> str:
        mark = self.quote_mark
        return mark + name.replace(mark, mark * 2) + mark

    def literal(self, text: str) -> str:
        if self.name == "duckdb":
            return "'" + text.replace("'", "''") + "'"
        from sqlglot import exp

        return exp.Literal.string(text).sql(dialect=self.name)

    def native(self, sql: str) -> str:
        """Wrap SQL that is already in this dialect, such as the user's own, so that `translate` leaves it alone."""
        return sql if self.name == "duckdb" else f"__native_{sql.encode().hex()}__"

    def translate(self, sql: str) -> str:
        """Carry one rendered SELECT to this dialect."""
        if self.name == "duckdb":
            return sql
        return _NATIVE.sub(lambda match: bytes.fromhex(match[1]).decode(), self._transpile(sql))

    def _transpile(self, sql: str) -> str:
        import sqlglot
        from sqlglot import exp
        from sqlglot.tokens import TokenType

        # Under another name a primitive parses as an unknown function, with its arguments as written.
        duckdb = sqlglot.Dialect.get_or_raise("duckdb")
        tokens = duckdb.tokenize(sql)
        for token, following in zip(tokens, tokens[1:], strict=False):
            if following.token_type == TokenType.L_PAREN and token.text.lower() in self.primitives:
                token.text, token.token_type = f"primitive_{token.text.lower()}", TokenType.VAR
        (tree,) = duckdb.parser().parse(tokens, sql)
        assert tree is not None

        for node in reversed(list(tree.find_all(exp.Anonymous, exp.Window))):
            if isinstance(node, exp.Window):
                bare = not node.args.get("partition_by") and not node.args.get("order")
                if bare and isinstance(node.this, exp.RowNumber) and "row_id" in self.primitives:
                    node.replace(exp.var(self.primitives["row_id"]))
            elif node.name.startswith("primitive_"):
                arguments = [argument.sql(dialect=self.name, comments=False) for argument in node.expressions]
                spelling = self.primitives[node.name.removeprefix("primitive_")]
                node.replace(exp.var(spelling.format(*arguments)))
        return tree.sql(dialect=self.name, pretty=True, comments=False, unsupported_level=sqlglot.ErrorLevel.RAISE)
