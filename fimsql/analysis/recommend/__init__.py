"""Recommends items to add to a basket, from association rules and from what its customer bought before.

`request` is the entry point. It takes rules from `rulebook`, gives their items integer codes in `offers`, and orders
them for each basket in `ranking`. `habits` adds the customer's earlier purchases, and `holdout` measures how well the
recommendations would have done.
"""
