-- Reads the rows of JSON files; gives them with values of mixed types as text.
SELECT
    {% for column, kind in columns.items() %}
    {% if kind == 'JSON' %}{{ column | name }} ->> '$'
    {%- elif kind == 'JSON[]' %}list_transform({{ column | name }}, lambda value: value ->> '$')
    {%- else %}{{ column | name }}{% endif %} AS {{ column | name }}{{ ',' if not loop.last }}
    {% endfor %}
FROM {{ scan }}
