-- Reads saved rules. Gives each an id, under the names that the other templates use.
SELECT row_number() OVER () AS id
    {% for list, sql in lists.items() %}
    , {{ sql }} AS {{ list }}
    {% endfor %}
    {% for figure, sql in figures.items() %}
    , CAST({{ sql }} AS {{ "BIGINT" if figure == "count" else "DOUBLE" }}) AS {{ figure }}
    {% endfor %}
    {% for segment in segments %}
    , {{ segment }} AS segment{{ loop.index }}
    {% endfor %}
FROM {{ source }} AS s
