"""Integer codes for the items that may be frequent."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from fimsql.db.query import Query, WorkTable
from fimsql.db.workspace import Workspace
from fimsql.transactions import Transactions


@dataclass(frozen=True)
class Coded:
    """Codes run from 1, rarest item first. An item has its own code in each group, so no itemset spans two."""

    transactions: Transactions
    codes: WorkTable  # code, grp, item, need, baskets

    @property
    def ws(self) -> Workspace:
        return self.transactions.ws

    @cached_property
    def rows(self) -> Query:
        """basket, code and the columns carried, with repeats: a subquery."""
        source = self.transactions
        grouped = source.groups.table.rows > 1
        return self.ws.query("encode/rows", rows=source.rows, codes=self.codes, grouped=grouped, carried=source.carried)

    @cached_property
    def size(self) -> int:
        """The number of `rows`."""
        return int(self.ws.row("encode/size", counts=self.transactions.item_counts, codes=self.codes)[0])

    def lines(self) -> WorkTable:
        """A new table of basket, code, without repeats."""
        return self.ws.make("encode/lines", rows=self.rows)

    def kin(self) -> WorkTable | None:
        """A new table of low, high: the pairs of codes that no itemset may hold."""
        kin = self.transactions.kin
        return self.ws.make("encode/kin", kin=kin, codes=self.codes) if kin else None

    def kin_as_items(self) -> WorkTable | None:
        """The same as item, ancestor, for mining transactions whose items are these codes."""
        kin = self.kin()
        return self.ws.make("encode/kin_as_items", kin=kin) if kin else None


def encode(transactions: Transactions) -> Coded:
    codes = transactions.ws.make("encode/codes", counts=transactions.item_counts, groups=transactions.groups.table)
    return Coded(transactions, codes)
