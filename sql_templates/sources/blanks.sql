-- Reads rows; gives whether each column has a blank. Asked one by one, statistics often answer without a scan.
{% import "sources/macros.sql" as m with context %}
SELECT
    {% for column, kind in columns.items() %}
    {% if nulls %}
    EXISTS (SELECT 1 FROM {{ rows }} AS checked WHERE {{ column }} IS NULL),
    {% endif %}
    EXISTS (SELECT 1 FROM {{ rows }} AS checked WHERE {{ m.void(column, kind) }}){{ ',' if not loop.last }}
    {% endfor %}
