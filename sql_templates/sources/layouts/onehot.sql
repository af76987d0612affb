{# The onehot layout, from its cells. #}

{% block ticked %}
{# An expression: whether a one-hot `cell` says that the item is there. NULL if it says neither yes nor no. #}
{% if text %}
CASE WHEN cell = '1' OR lower(cell) IN ({{ yes | texts }}) THEN TRUE
    WHEN cell IS NULL OR lower(cell) IN ({{ no | texts }}) THEN FALSE
    ELSE TRY_CAST(replace(cell, ',', '.') AS DOUBLE) > 0 END
{% else %}
TRUE
{% endif %}
{% endblock %}

{% block columns %}
-- Reads one-hot cells; gives per column its cells, its distinct whole numbers, and a value that is not yes or no.
{% set number = 'TRY_CAST(cell AS DOUBLE)' if text else 'cell' %}
SELECT place, sum(cells), count(CASE WHEN {{ number }} = floor({{ number }}) THEN 1 END),
    min(CASE WHEN ({{ ticked }}) IS NULL THEN cell END)
FROM (SELECT place, cell, count(*) AS cells FROM {{ cells }} AS filled WHERE cell IS NOT NULL GROUP BY place, cell)
    AS kinds
GROUP BY place
ORDER BY place ASC
{% endblock %}
