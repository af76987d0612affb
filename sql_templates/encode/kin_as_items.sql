-- Reads pairs of codes that no itemset may hold. Gives them as items, to be coded again.
SELECT low AS item, high AS ancestor FROM {{ kin }}
