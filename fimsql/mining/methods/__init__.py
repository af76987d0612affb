"""Ways to reach the frequent itemsets, built on the two operations in `counting`."""
