{# An order's fields, which a shop's export has on its first row only. #}

{% block pattern %}
-- Reads the rows, in the file's order. Gives the number of rows, whether any lacks the column, the number of orders,
-- and those that have it. Then, over the orders of several rows that have it: their number; their rows with it and
-- without; the rows that are filled but start no order, or the reverse; and -ln(the chance that it is on first rows).
SELECT coalesce(sum(size), 0), bool_or(filled < size), count(*), count(*) FILTER (filled > 0),
    count(*) FILTER (telling), coalesce(sum(filled) FILTER (telling), 0),
        coalesce(sum(size - filled) FILTER (telling), 0),
    coalesce(sum(astray) FILTER (telling), 0), coalesce(sum(ln(size / filled)) FILTER (telling), 0)
FROM (
    SELECT count(*) AS size, count(*) FILTER (filled) AS filled, count(*) FILTER (filled <> starts) AS astray,
        size > 1 AND bool_or(filled) AS telling
    FROM (
        SELECT id, filled, id IS DISTINCT FROM lag(id) OVER () AS starts
        FROM (
            SELECT hash({{ keys | join(", ") }}) AS id, (CAST({{ column | name }} AS VARCHAR) <> '') IS TRUE AS filled
            FROM {{ rows }}
            WHERE {% for key in keys %}{{ " AND " if not loop.first }}{{ key }} IS NOT NULL{% endfor +%}
            {{ "LIMIT %d" % limit if limit }}
        )
    )
    GROUP BY id
)
{% endblock %}

{% block filled %}
-- Reads the rows. Fills these columns on every row of an order, from the nearest row above if there is one.
SELECT * EXCLUDE (fimsql_place) REPLACE (
    {% for column in columns %}
    coalesce(
        last_value(CASE WHEN CAST({{ column | name }} AS VARCHAR) <> '' THEN {{ column | name }} END IGNORE NULLS)
            OVER (its_order ORDER BY fimsql_place ASC),
        max({{ column | name }}) OVER its_order
    ) AS {{ column | name }}{{ "," if not loop.last }}
    {% endfor %}
)
FROM (SELECT *, row_number() OVER () AS fimsql_place FROM {{ rows }})
WINDOW its_order AS (PARTITION BY {{ keys | join(", ") }})
{% endblock %}
