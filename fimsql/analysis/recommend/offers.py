"""All that can be offered, under integer codes. Rules, carts and data may type an item differently."""

from __future__ import annotations

from dataclasses import dataclass

from fimsql.analysis.recommend.rulebook import Rulebook
from fimsql.baskets.codes import Coded
from fimsql.baskets.transactions import Transactions
from fimsql.db.query import WorkTable
from fimsql.db.session import Session


@dataclass(frozen=True)
class Offers:
    ws: Session
    book: Rulebook
    #: code, group_id, spelling, item, label, item_order, and whether it is `for_sale` in the data.
    catalog: WorkTable
    #: id (the antecedent's), code, confidence, n; its `place` among all, and its `turn` among the antecedent's.
    table: WorkTable
    ignore_case: bool

    @classmethod
    def of(cls, ws: Session, book: Rulebook, sold: Transactions | None, ignore_case: bool) -> Offers:
        """The items that were `sold` can be offered too, as bestsellers or habits."""
        offered = ws.make("analysis/recommend/offers:offered", consequents=book.consequents)
        catalog = ws.make(
            "analysis/recommend/offers:catalog",
            offered=offered,
            antecedents=book.antecedents,
            sold=sold,
            as_text=sold and ws.kind(offered, "item") != ws.kind(sold.item_counts, "item"),
            fold=ignore_case,
        )
        table = ws.make(
            "analysis/recommend/offers:offers",
            consequents=book.consequents,
            codes=ws.make("analysis/recommend/offers:codes", items=offered, catalog=catalog, fold=ignore_case),
        )
        return cls(ws, book, catalog, table, ignore_case)

    def coded(self, baskets: Transactions) -> Coded:
        """The baskets' items that the catalog has."""
        codes = self.ws.make(
            "analysis/recommend/offers:codes", items=baskets.item_counts, catalog=self.catalog, fold=self.ignore_case
        )
        return Coded(baskets, codes)

    def antecedents(self) -> WorkTable:
        """id, codes, length."""
        return self.ws.make(
            "analysis/recommend/offers:antecedents",
            antecedents=self.book.antecedents,
            catalog=self.catalog,
            fold=self.ignore_case,
        )

    def bestsellers(self, sold: Transactions) -> WorkTable:
        """code, group_id, turn, support."""
        return self.ws.make(
            "analysis/recommend/offers:bestsellers",
            rows=self.coded(sold).rows,
            catalog=self.catalog,
            groups=sold.groups.table,
        )
