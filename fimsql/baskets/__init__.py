"""Prepares a source's rows for mining: numbers the baskets, codes the items, and adds what else is known of them.

`dataset.read` is the entry point.
"""
