-- Reads the source. Gives the columns needed, under fixed names, for the rows that pass the user's condition.
SELECT {% for name, sql in columns.items() %}{{ sql }}{{ " AS " ~ name if name }}
    {{- ', ' if not loop.last }}{% endfor +%}
{# The user's SQL may call their table by its name. #}
FROM {{ source }}{{ " AS source" if source is not string }}
{% if where %}
WHERE {{ where }}
{% endif %}
