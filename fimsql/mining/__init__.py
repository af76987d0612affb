"""From coded baskets to frequent itemsets, and from those to rules."""
