-- Reads offers. Gives each antecedent's best offer of each item, with its turn among them.
SELECT id, spelling, place, row_number() OVER (PARTITION BY id ORDER BY place ASC) AS turn
FROM (
    SELECT a.id, o.spelling, min(o.place) AS place
    FROM {{ offers }} AS o
    JOIN {{ antecedents }} AS a ON a.rule_id = o.id
    GROUP BY a.id, o.spelling
) AS best
