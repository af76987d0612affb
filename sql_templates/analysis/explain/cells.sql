{# A table's rows as cells, and the sums of slices over them. #}

{% block cells %}
-- Reads the rows. Gives their codes and their sums{{ ", with equal rows merged" if merged }}. A blank has the code 1.
{% import "analysis/explain/_sums.sql" as s %}
{% set keys %}
group_id{{ ", buyer, stranger" if figure.customers }}{% for place in codes.columns %}, code{{ place }}{% endfor %}
{% endset %}
SELECT {{ keys }}
{{ s.terms(figure, merged) }}
FROM (
    SELECT group_id, target, clipped, on_b{{ ", out_of" if figure.kind == "ratio" }}
        {{ ", " ~ s.customer_keys() if figure.customers }}
        {% for place, column in codes.columns.items() %}
        , CAST(coalesce(k{{ place }}.code, 1) AS {{ "SMALLINT" if column.last < 32768 else "INTEGER" }})
            AS code{{ place }}
        {% endfor %}
    FROM {{ rows }} AS r
    {% for place in codes.columns %}
    {% set value = "amount" if codes.sources[place].is_amount else "cell" %}
    LEFT JOIN (SELECT {{ value }}, code FROM {{ codes.table }} WHERE place = {{ place }}) AS k{{ place }}
        ON k{{ place }}.{{ value }} = r.cell{{ place }}
    {% endfor %}
) AS coded
{{ "GROUP BY " ~ keys if merged }}
{% endblock %}

{% block at_hand %}
-- Reads the cells. Gives those at hand, with all of their sums.
{% import "analysis/explain/_sums.sql" as s %}
SELECT group_id{{ ", buyer, stranger" if cells.figure.customers }}
    {% for place in cells.space.columns %}, code{{ place }}{% endfor +%}
    {{ s.restored(cells.figure) }}
FROM {{ cells.table }}
{{ "WHERE " ~ cells.filters | join(" AND ") if cells.filters }}
{% endblock %}

{% block split %}
-- Reads cells. Gives their sums inside a slice and outside it.
{% import "analysis/explain/_sums.sql" as s %}
SELECT outside, {{ s.summed(figure, names) }}
FROM (SELECT r.*, CASE WHEN {{ inside }} THEN 0 ELSE 1 END AS outside FROM {{ rows }} AS r) AS marked
GROUP BY outside
{% endblock %}

{% block covered_by_one %}
-- Reads the cells of one parent. Gives them with its number.
SELECT 0 AS parent, r.* FROM {{ rows }} AS r
{% endblock %}

{% block covered %}
-- Reads cells and parents. Gives each parent's cells. Parents whose first condition is on one column share a join.
{% import "analysis/explain/_sums.sql" as s %}
{% for lead in places[0] %}
SELECT p.parent{% for place in cells.space.columns %}, r.code{{ place }}{% endfor %},
    {{ s.each(cells.figure, names, "r.@") }}
FROM {{ cells.rows }} AS r
JOIN (
    SELECT l.*, CAST(k.code AS INTEGER) AS code
    FROM {{ parents }} AS l
    JOIN (
        SELECT DISTINCT place, code FROM {{ cells.codes.table }} WHERE place = {{ lead }} UNION ALL SELECT {{ lead }}, 1
    ) AS k ON k.place = l.place0
    WHERE k.code BETWEEN l.low0 AND l.high0
) AS p ON p.code = r.code{{ lead }}
{% for among in places[1:] %}
{% set at = loop.index %}
{{ "WHERE" if loop.first else "AND" }} CASE {% for place in among %}WHEN p.place{{ at }} = {{ place }}
    THEN r.code{{ place }} {% endfor %}END
    BETWEEN p.low{{ at }} AND p.high{{ at }}
{% endfor %}
{{ "UNION ALL" if not loop.last }}
{% endfor %}
{% endblock %}

{% block histogram %}
-- Reads each parent's cells. Gives their sums in all, and for each code of each column. A column that is not grouped by
-- comes as NULL or as 0, depending on the engine. Spark groups by at most 64 columns at once.
{% import "analysis/explain/_sums.sql" as s %}
{% for some in places | batch(60) %}
SELECT parent,
    CASE {% for place in some %}WHEN code{{ place }} > 0 THEN {{ place }} {% endfor %}ELSE 0 END AS place,
    CASE {% for place in some %}WHEN code{{ place }} > 0 THEN code{{ place }} {% endfor %}ELSE 0 END AS code,
    count(*) AS cells, {{ s.summed(cells.figure, names) }}
FROM {{ covered }} AS c
GROUP BY GROUPING SETS ({{ "(parent), " if loop.first }}
    {%- for place in some %}(parent, code{{ place }}){{ ", " if not loop.last }}{% endfor %})
{{ "UNION ALL" if not loop.last }}
{% else %}
SELECT parent, 0 AS place, 0 AS code, count(*) AS cells, {{ s.summed(cells.figure, names) }}
FROM {{ covered }} AS c
GROUP BY parent
{% endfor %}
{% endblock %}
