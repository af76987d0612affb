"""Frequent itemsets and association rules, mined in SQL where the data already is."""
