{# Joins openings `o` to the masks `m` of their extensions `x`, where the item stands in an opening. A stem with many
   extensions goes through a lane's items, and the others look each one up. The keys are sums, which fixes the joins' order. #}
{% macro hits(columns, openings, masks, extensions, scanning, radix, lane_radix) -%}
SELECT *
FROM (
    SELECT {{ columns }}, o.bits & m.bits AS bits
    FROM {{ openings }} AS o
    JOIN (SELECT * FROM {{ extensions }}{{ " WHERE parent NOT IN (SELECT parent FROM %s)" % scanning if scanning }}) AS x ON x.parent = o.stem
    JOIN {{ masks }} AS m ON m.lane * {{ lane_radix }} + m.code = o.lane * {{ lane_radix }} + x.last
    {{ fence() }}
) AS looked_up
WHERE bits <> 0
{% if scanning %}
UNION ALL
SELECT {{ columns }}, o.bits & m.bits AS bits
FROM (SELECT * FROM {{ openings }} AS o WHERE stem IN (SELECT parent FROM {{ scanning }})) AS o
JOIN {{ masks }} AS m ON m.lane = o.lane
JOIN (SELECT * FROM {{ extensions }} WHERE parent IN (SELECT parent FROM {{ scanning }})) AS x ON x.parent * {{ radix }} + x.last = o.stem * {{ radix }} + m.code
WHERE (o.bits & m.bits) <> 0
{% endif %}
{%- endmacro %}

{% macro only(table, condition) %}{{ "(SELECT * FROM %s WHERE %s)" % (table, condition) if condition else table }}{% endmacro %}

{# The bits above the lowest that is set, and that one's place. #}
{% macro later(bits) %}(-({{ bits }} & -{{ bits }}) * 2){% endmacro %}
{% macro lowest(bits) %}bit_count(({{ bits }} & -{{ bits }}) - 1){% endmacro %}
