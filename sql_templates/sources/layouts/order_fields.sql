{# An order's fields, which a shop's export has on its first row only. #}

{% block pattern %}
-- Reads the rows, in the file's order. Gives the rows and the baskets; the baskets that have the column on one row;
-- whether that is always their first; whether any has it on several; and minus the logarithm of the chance of that.
SELECT coalesce(sum(size), 0), count(*), count(*) FILTER (filled = 1), bool_and(filled = 0 OR place = top),
    bool_or(filled > 1), sum(ln(size)) FILTER (filled = 1)
FROM (
    SELECT count(*) AS size, count(*) FILTER (filled) AS filled, min(place) AS top, min(place) FILTER (filled) AS place
    FROM (
        SELECT {% for key in keys %}{{ key }} AS key{{ loop.index }}, {% endfor %}row_number() OVER () AS place,
            CAST({{ column | name }} AS VARCHAR) <> '' AS filled
        FROM {{ rows }}
        WHERE {% for key in keys %}{{ " AND " if not loop.first }}{{ key }} IS NOT NULL{% endfor +%}
        {{ "LIMIT %d" % limit if limit }}
    ) AS lines
    GROUP BY {% for key in keys %}key{{ loop.index }}{{ ", " if not loop.last }}{% endfor +%}
)
{% endblock %}

{% block filled %}
-- Reads the rows. Gives them with these columns on every row of their basket.
SELECT * REPLACE (
    {% for column in columns %}
    max({{ column | name }}) OVER (PARTITION BY {{ keys | join(", ") }}) AS {{ column | name }}{{ "," if not loop.last }}
    {% endfor %}
)
FROM {{ rows }}
{% endblock %}
