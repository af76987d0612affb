-- Reads the parts of rules. Gives each rule's antecedent, with one id for all rules that share it.
SELECT id AS rule_id, min(id) OVER (PARTITION BY codes) AS id, codes, length
FROM {{ parts }} AS p
WHERE part = 1
