{# Drawing baskets. Each has a `lot`, a hash of its own keys, so that a seed always picks the same ones. #}

{% block drawn %}
-- Reads the rows. Gives those of a share of the baskets: those with the lowest lots.
{% macro lot(key) -%}
CAST(hash((hash({{ key }}) & {{ 2 ** 61 - 1 }}) + {{ start }}) & {{ 2 ** 62 - 1 }} AS BIGINT)
{%- endmacro %}
{% set key %}
{% for column in columns %}{{ " || ' ' || " if not loop.first }}CAST({{ column }} AS VARCHAR){% endfor %}
{% endset %}
SELECT *
FROM (
    {% if keys %}
    SELECT r.*, k.lot
    FROM {{ rows }} AS r
    JOIN (SELECT basket, {{ lot(key) }} AS lot FROM {{ keys }}) AS k ON k.basket = r.basket
    {% else %}
    SELECT r.*, {{ lot("basket") }} AS lot FROM {{ rows }} AS r
    {% endif %}
) AS lots
WHERE lot < {{ (share * 2 ** 62) | int }}
{% endblock %}

{% block lots %}
-- Reads the drawn rows. Gives each basket's lot.
SELECT DISTINCT basket, lot FROM {{ rows }}
{% endblock %}

{% block spare %}
-- Reads the lots. Gives the lot from which the baskets are spare: the lowest of the {{ spare }} highest.
SELECT min(lot) AS lot FROM (SELECT lot FROM {{ lots }} ORDER BY lot DESC LIMIT {{ spare }}) AS highest
{% endblock %}

{% block below %}
-- Reads rows or baskets with their lots. Gives those that are in the sample.
SELECT * FROM {{ rows }} WHERE lot < {{ lot }}
{% endblock %}
