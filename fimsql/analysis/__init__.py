"""What is made of itemsets and rules: their tables, scores, recommendations and profiles."""
