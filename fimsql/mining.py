"""From transactions to frequent itemsets: pushes constraints in, and runs the chosen method."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

from fimsql.condense import condense
from fimsql.constraints import Vocabulary, Wanted
from fimsql.counting import levels, recount
from fimsql.counting.levels import Search
from fimsql.db.query import WorkTable
from fimsql.db.workspace import Workspace
from fimsql.encode import Coded, encode
from fimsql.itemsets import Itemsets
from fimsql.methods import son, toivonen, top
from fimsql.options import SON, Method, Selection, Toivonen
from fimsql.transactions import Transactions


@dataclass
class Frequent:
    """What one search found. If it was narrowed to wanted items, only the counts of wanted itemsets are final."""

    coded: Coded
    itemsets: Itemsets
    #: The longest itemset to show; the search may have gone one further.
    max_length: int | None
    #: All the baskets, where the search saw only some.
    everything: Transactions | None = None
    #: The number of itemsets that the threshold was found for, where none was given.
    top: int | None = None

    @property
    def ws(self) -> Workspace:
        return self.coded.ws

    @cached_property
    def exact(self) -> Itemsets:
        """The itemsets with every count right, as rules need."""
        if not self.everything:
            return self.itemsets
        counts = recount.count(Coded(self.everything, self.coded.codes), self.itemsets.complete)
        return Itemsets(self.ws, counts, self.itemsets.max_length, self.itemsets.limit, expanded=True)

    @cached_property
    def closed(self) -> WorkTable:
        return condense(self.coded, self.itemsets, maximal=False)

    @cached_property
    def maximal(self) -> WorkTable:
        return condense(self.coded, self.itemsets, maximal=True)

    def select(self, selection: Selection, wanted: Wanted | None, among: WorkTable | None = None) -> WorkTable:
        """id, grp, codes, length, n, and `open`: how many of its items may be consequents. Ids are those of `among`."""
        condensed = self.maximal if selection.maximal else self.closed if selection.closed else None
        return self.ws.make(
            "constraints/selected",
            itemsets=among or condensed or self.itemsets.complete,
            also_in=among and condensed,
            codes=self.coded.codes,
            wanted=wanted,
            max_length=self.max_length,
        )


@dataclass(frozen=True)
class Miner:
    vocabulary: Vocabulary
    method: Method
    search: Search

    def mine(self, selection: Selection) -> Frequent:
        """With `selection.top`, the threshold is found; otherwise it is the groups' own."""
        everything = self.vocabulary.transactions
        wanted = self.vocabulary.wanted(selection)
        transactions = self.vocabulary.holding(wanted) if wanted else everything
        max_length = self.search.max_length
        if selection.top and not selection.condensed:
            # A longer itemset comes after more than `top` of its own subsets.
            enough = selection.top.bit_length() + (
                wanted.required + wanted.families + wanted.consequent if wanted else 0
            )
            max_length = min(max_length or enough, enough)
        # Whether an itemset is closed or maximal shows in those one item longer.
        depth = max_length + 1 if max_length and selection.condensed else max_length
        search = replace(self.search, max_length=depth, condensed=selection.condensed)

        def tally(trial: Transactions) -> WorkTable:
            coded = encode(trial)
            return Frequent(coded, levels.mine(coded, replace(search, passes=[])), max_length).select(selection, wanted)

        if selection.top:
            transactions = top.lower_until(transactions, selection.top, tally)
        coded = encode(transactions)
        if isinstance(self.method, SON):
            itemsets = son.run(coded, search, self.method)
        elif isinstance(self.method, Toivonen):
            itemsets = toivonen.run(coded, search, self.method)
        else:
            itemsets = levels.mine(coded, search)
        if not selection.condensed:
            itemsets.check_limit()
        return Frequent(coded, itemsets, max_length, everything if wanted else None, selection.top)
