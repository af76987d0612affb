{# Rules from itemsets that come with supports. It all runs in DuckDB. #}

{% block itemsets %}
-- Reads itemsets (id, support) and their members (id, code). Gives each with its sorted codes. Runs only in DuckDB.
SELECT s.id, s.support, list_sort(array_agg(m.code)) AS codes
FROM {{ supports }} AS s
JOIN {{ members }} AS m ON m.id = s.id
GROUP BY s.id, s.support
{% endblock %}

{% block missing %}
-- Reads itemsets. Gives one that is absent though it is one item short of another. If none is, no subset is absent.
SELECT s.codes
FROM (
    SELECT list_filter(codes, lambda code: code <> dropped) AS codes
    FROM (SELECT codes, unnest(codes) AS dropped FROM {{ itemsets }} WHERE len(codes) > 1)
) AS s
ANTI JOIN {{ itemsets }} AS i ON i.codes = s.codes
ORDER BY len(s.codes), s.codes
LIMIT 1
{% endblock %}

{% block splits %}
-- Reads itemsets. Gives every way to split one into two sides, the bits of `mask` picking the antecedent's items.
SELECT id, support, mask,
    list_filter(codes, lambda code, place: (mask >> (place - 1)) & 1 = 1) AS antecedent,
    list_filter(codes, lambda code, place: (mask >> (place - 1)) & 1 = 0) AS consequent
FROM (SELECT *, unnest(range(1, (CAST(1 AS BIGINT) << len(codes)) - 1)) AS mask FROM {{ itemsets }})
{% endblock %}

{% block supported %}
-- Reads splits. Gives up to `limit` of those that meet a threshold on support.
SELECT * FROM {{ splits }}
WHERE support >= {{ threshold | double }}
LIMIT {{ limit }}
{% endblock %}

{% block rules %}
-- Reads splits and itemsets. Gives up to `limit` rules that meet the threshold, with their sides' ids and their
-- metrics.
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
{% endblock %}

{% block ordered %}
-- Reads rules. Gives them in the order of their itemsets, the longest antecedent first.
SELECT * EXCLUDE (id, mask) FROM {{ rules }} ORDER BY id, bit_count(mask) DESC, mask
{% endblock %}
