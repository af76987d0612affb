{# Baskets as cells. A basket id that is on both sides stands for two baskets, so each gets a new number: its unit. #}

{% block items %}
-- Reads the rows. Gives each item a code.
SELECT item, row_number() OVER (ORDER BY item ASC) AS code
FROM (SELECT DISTINCT item FROM {{ rows }} AS r WHERE item IS NOT NULL) AS named
{% endblock %}

{% block item %}
-- Reads the items. Gives one as text.
SELECT CAST(item AS VARCHAR) FROM {{ items }} WHERE code = {{ code }}
{% endblock %}

{% block baskets %}
-- Reads the rows. Gives each basket with its fields, and whether they differ among its rows.
SELECT row_number() OVER () AS unit, b.*
FROM (
    SELECT basket, group_id{{ ", side" if spec.between }}
        {{ ", min(CAST(customer AS VARCHAR)) AS customer" if spec.customer }}
        {% for role in roles %}
        , min({{ role }}) AS {{ role }},
            CASE WHEN min({{ role }}) < max({{ role }}) THEN 1 ELSE 0 END AS {{ role }}_varies
        {% endfor %}
    FROM {{ rows }} AS r
    GROUP BY basket, group_id{{ ", side" if spec.between }}
) AS b
{% endblock %}

{% block varying %}
-- Reads the baskets. Gives for each field whether it differs within any.
SELECT {% for role in roles %}max({{ role }}_varies){{ ", " if not loop.last }}{% endfor %} FROM {{ baskets }}
{% endblock %}

{% block lines %}
-- Reads the rows. Gives each basket's codes, once each.
SELECT DISTINCT b.unit, i.code
FROM {{ rows }} AS r
JOIN {{ baskets }} AS b ON b.basket = r.basket{{ " AND b.side = r.side" if spec.between }}
JOIN {{ items }} AS i ON i.item = r.item
{% endblock %}

{% block cells %}
-- Reads the baskets that count. Gives each with its size, its codes and its sums. The code 0 keeps a list from being
-- empty.
{% import "analysis/explain/_sums.sql" as s %}
SELECT r.unit, group_id, size, codes{{ ", " ~ s.customer_keys() if figure.customers }}
{{ s.terms(figure, false) }}
FROM {{ rows }} AS r
JOIN (
    SELECT unit, count(*) - 1 AS size, array_agg(CAST(code AS BIGINT)) AS codes
    FROM (SELECT unit, code FROM {{ lines }} UNION ALL SELECT unit, 0 FROM {{ rows }} AS e) AS padded
    GROUP BY unit
) AS l ON l.unit = r.unit
{% endblock %}

{% block at_hand %}
-- Reads the baskets. Gives those at hand, with sums that allow for their size. For a mean, the target loses what the
-- baskets of its size have over all baskets. For a rate, the weight is multiplied by their rate over that of all.
{% import "analysis/explain/_sums.sql" as s %}
{% set figure = cells.figure %}
{% macro over(name, window) -%}
CAST(sum({{ name ~ "_a + " if figure.between }}{{ name }}_b) OVER ({{ window }}) AS DOUBLE)
{%- endmacro %}
{% macro rate(name, window="") %}({{ over(name, window) }} / nullif({{ over("w", window) }}, 0)){% endmacro %}
{% set shifted = {"y": "y@ - shift * n@", "yw": "y@ - shift * n@", "whole": "whole@ - shift * n@",
    "yy": "yy@ - 2 * shift * y@ + shift * shift * n@"} %}
{% set weighted = {"w": "w@ * factor", "yw": "yw@ * factor", "ww": "ww@ * factor * factor",
    "yyw": "coalesce(yyw@ / nullif(factor, 0), 0)"} %}
{% set changed = {} if not figure.adjusted else shifted if figure.kind == "mean" else weighted %}
{% set keys = "unit, size, codes" ~ (", buyer, stranger" if figure.customers else "") %}
SELECT {{ keys }}
    {% for side in figure.sides %}{% for name in figure.stored %}
    , {{ changed.get(name, name ~ "@").replace("@", "_" ~ side) }} AS {{ name }}_{{ side }}
    {% endfor %}{% endfor %}
FROM (
    SELECT b.*, {{ rate("y", "PARTITION BY size") }} - {{ rate("y") }} AS shift,
        coalesce({{ rate("m", "PARTITION BY size") }} / nullif({{ rate("m") }}, 0), 1) AS factor
    FROM (
        SELECT {{ keys }}{{ s.restored(figure) }}
        FROM {{ cells.table }}
        {{ "WHERE " ~ cells.filters | join(" AND ") if cells.filters }}
    ) AS b
) AS sized
{% endblock %}

{% block histogram %}
-- Reads the baskets and some itemsets. Gives the sums of each itemset's baskets, in all and for each item that they
-- hold.
{% import "analysis/explain/_sums.sql" as s %}
SELECT parent, CASE WHEN code > 0 THEN 1 ELSE 0 END AS place, code, count(*) AS cells,
    {{ s.summed(cells.figure, names) }}
FROM (
    SELECT {{ "c.parent" if parents else "0" }} AS parent, {{ "l.code" if extend else "0" }} AS code,
        {{ s.each(cells.figure, names, "r.@") }}
    FROM {{ cells.rows }} AS r
    {% if parents %}
    JOIN (
        SELECT p.parent, l.unit
        FROM {{ parents }} AS p
        JOIN {{ cells.lines }} AS l ON l.code = p.code
        GROUP BY p.parent, l.unit
        HAVING count(*) = min(p.size)
    ) AS c ON c.unit = r.unit
    {% endif %}
    {% if extend %}
    JOIN (SELECT unit, code FROM {{ cells.lines }} UNION ALL SELECT unit, 0 FROM {{ cells.table }}) AS l
        ON l.unit = r.unit
    {% endif %}
) AS held
GROUP BY parent, code
{% endblock %}
