-- Reads rules. Gives them in the order of their itemsets, the longest antecedent first.
SELECT * EXCLUDE (id, mask) FROM {{ rules }} ORDER BY id, bit_count(mask) DESC, mask
