-- Reads splits and itemsets. Gives up to `limit` rules that meet the threshold, with their sides' ids and their metrics.
SELECT id, mask, antecedent_id, consequent_id
    {% for title, formula in metrics.items() %}
    , {{ formula }} AS {{ title | name }}
    {% endfor %}
FROM (
    SELECT s.id, s.mask, x.id AS antecedent_id, y.id AS consequent_id,
        s.support AS n, x.support AS a, y.support AS c, {{ total | double }} AS total
    FROM {{ splits }} AS s
    JOIN {{ itemsets }} AS x ON x.codes = s.antecedent
    JOIN {{ itemsets }} AS y ON y.codes = s.consequent
)
WHERE {{ score }} >= {{ threshold | double }}
LIMIT {{ limit }}
