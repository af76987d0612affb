{# Joins the openings `o` of stems to the masks `m` of their extensions `x`, and keeps the rows where the item occurs in
   an opening. A stem with many extensions scans a lane's items, and the others look each extension up. Each join's key
   is packed into one sum, which stops the planner from changing the order of the joins. #}
{% macro hits(columns, openings, masks, extensions, scanning, radix, lane_radix) -%}
SELECT *
FROM (
    SELECT {{ columns }}, o.bits & m.bits AS bits
    FROM {{ openings }} AS o
    JOIN (
        SELECT * FROM {{ extensions }}{{ " WHERE parent NOT IN (SELECT parent FROM %s)" % scanning if scanning }}
    ) AS x ON x.parent = o.stem
    JOIN {{ masks }} AS m ON m.lane * {{ lane_radix }} + m.code = o.lane * {{ lane_radix }} + x.last
    {{ fence() }}
) AS looked_up
WHERE bits <> 0
{% if scanning %}
UNION ALL
SELECT {{ columns }}, o.bits & m.bits AS bits
FROM (SELECT * FROM {{ openings }} AS o WHERE stem IN (SELECT parent FROM {{ scanning }})) AS o
JOIN {{ masks }} AS m ON m.lane = o.lane
JOIN (SELECT * FROM {{ extensions }} WHERE parent IN (SELECT parent FROM {{ scanning }})) AS x
    ON x.parent * {{ radix }} + x.last = o.stem * {{ radix }} + m.code
WHERE (o.bits & m.bits) <> 0
{% endif %}
{%- endmacro %}

{% macro only(table, condition) -%}
{{ "(SELECT * FROM %s WHERE %s)" % (table, condition) if condition else table }}
{%- endmacro %}

{# `later` is all the bits above the lowest one that is set. `lowest` is the position of that bit. #}
{% macro later(bits) %}(-({{ bits }} & -{{ bits }}) * 2){% endmacro %}
{% macro lowest(bits) %}bit_count(({{ bits }} & -{{ bits }}) - 1){% endmacro %}

{# The number of the first event among these bits of a lane, or NULL if there is none. #}
{% macro first_event(lane, bits) -%}
CASE WHEN {{ bits }} <> 0 THEN CAST({{ lane }} AS BIGINT) * {{ WORD }} + {{ lowest(bits) }} END
{%- endmacro %}

{# The first event from `lo` on that has an item, or NULL. `row` is the item's row of `upcoming` in the lane
   of `lo`. #}
{% macro next_event(row, lo) -%}
{% import "mining/_words.sql" as words %}
coalesce({{ first_event(row ~ ".lane", "(%s.bits & -%s)" % (row, words.bit_of(lo))) }}, {{ row }}.beyond)
{%- endmacro %}
