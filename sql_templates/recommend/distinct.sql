-- Reads the rules' antecedents. Gives each once.
SELECT id, codes, length FROM {{ antecedents }} WHERE rule_id = id
