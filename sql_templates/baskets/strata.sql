{# Putting baskets with those that are like them. #}

{% block sizes %}
-- Reads the rows. Gives each basket's number of items.
SELECT basket, min(group_id) AS group_id, count(item) AS size
FROM (SELECT DISTINCT basket, group_id, item FROM {{ rows }} AS r) AS lines
GROUP BY basket
{% endblock %}

{% block spread %}
-- Reads the sizes. Gives their variance and their mean inside each group, summed over the baskets.
SELECT coalesce(sum(squares - lines * lines / baskets), 0) AS variance, coalesce(sum(lines), 0) AS mean
FROM (
    SELECT count(*) AS baskets, CAST(sum(size) AS DOUBLE) AS lines, sum(CAST(size AS DOUBLE) * size) AS squares
    FROM {{ sizes }}
    GROUP BY group_id
) AS moments
{% endblock %}

{% block squares %}
-- Reads the rows. Gives the sum of the items' squared supports inside each group, summed over the baskets.
SELECT sum(CAST(i.n AS DOUBLE) * i.n / g.baskets) AS squares
FROM (SELECT group_id, count(DISTINCT basket) AS n FROM {{ rows }} AS r WHERE item IS NOT NULL GROUP BY group_id, item) AS i
JOIN {{ groups }} AS g ON g.group_id = i.group_id
{% endblock %}

{% block classes %}
-- Reads the rows. Gives each basket a number, which those of one group that are alike in the user's columns share.
SELECT basket, min(class) AS class, count(*) AS classes
FROM (
    SELECT basket, dense_rank() OVER (ORDER BY group_id ASC{% for i in range(1, within + 1) %}, within{{ i }} ASC NULLS LAST{% endfor %}) AS class
    FROM (SELECT DISTINCT basket, group_id{% for i in range(1, within + 1) %}, within{{ i }}{% endfor %} FROM {{ rows }} AS r) AS distinct_rows
) AS numbered
GROUP BY basket
{% endblock %}

{% block mixed %}
-- Reads the baskets' classes. Gives the number of baskets whose rows disagree.
SELECT count(*) AS baskets FROM {{ classes }} WHERE classes > 1
{% endblock %}

{% block cells %}
-- Reads the baskets' sizes and classes. Gives each its cell, and the groups their own. A size is its own band up to 8,
-- and from there four bands make a doubling. The cell is odd if one item fewer is in the band before.
{% macro band(size) %}CASE WHEN {{ size }} <= 8 THEN {{ size }} ELSE 8 + CAST(ceil(4 * ln(CAST({{ size }} AS DOUBLE) / 8) / ln(2.0) - 1e-9) AS INTEGER) END{% endmacro %}
{% set class = "class" if classes else "0" if split else "group_id" %}
SELECT basket, {{ "(CAST(%s AS BIGINT) * %d + %s)" % (class, split.parts, split.column) if split else "CAST(%s AS BIGINT)" % class }} * 256
    {% if sizes %}
    + 3 * {{ band("size") }} - {{ band("greatest(size - 1, 0)") }}
    {% endif %}
    AS cell
{% for table in (sizes, classes, split and split.baskets) if table %}
{{ "FROM" if loop.first else "JOIN" }} {{ table }} AS t{{ loop.index }}{{ " USING (basket)" if not loop.first }}
{% endfor %}
{% endblock %}
