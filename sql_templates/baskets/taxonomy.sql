{# Adding each item's categories to its basket. #}

{% block paths %}
-- Reads the taxonomy. Gives each item that occurs, as text, with its category at each level, written level=name.
{% macro text(sql) %}{{ binary.format("CAST(%s AS VARCHAR)" % sql) }}{% endmacro %}
SELECT DISTINCT i.level0
    {% for level in levels %}
    {% set category = "CAST(t.%s AS VARCHAR)" % (level | name) %}
    , {{ binary.format("CASE WHEN trim(%s) <> '' THEN %s || %s END" % (category, (level ~ "=") | text, category)) }}
        AS level{{ loop.index }}
    {% endfor %}
FROM (SELECT DISTINCT {{ text("item") }} AS level0 FROM {{ counts }}) AS i
JOIN {{ table.rows }} AS t
    {% if fold %}
    ON lower(CAST(t.{{ table.key | name }} AS VARCHAR)) = lower(i.level0)
    {% else %}
    ON {{ text("t." ~ table.key | name) }} = i.level0
    {% endif %}
{% endblock %}

{% block ancestors %}
-- Reads the items' categories. Gives each item and category with every ancestor; `depth` is 0 for an item.
SELECT item, ancestor, min(depth) AS depth
FROM (
    {% for low in range(levels) %}
    {% for high in range(low + 1, levels + 1) %}
    {{ "UNION ALL " if high > 1 }}SELECT level{{ low }} AS item, level{{ high }} AS ancestor, {{ low }} AS depth
    FROM {{ paths }}
    {% endfor %}
    {% endfor %}
) AS pairs
WHERE item IS NOT NULL AND ancestor IS NOT NULL
GROUP BY item, ancestor
{% endblock %}

{% block rows %}
-- Reads the rows. Gives them with items as text, and again for each of an item's categories. A category has no label.
{% set item = binary.format("CAST(r.item AS VARCHAR)") %}
SELECT r.basket, r.group_id, {{ item }} AS item{% for column in carried %}, r.{{ column }}{% endfor +%}
FROM {{ rows }} AS r
UNION ALL
SELECT r.basket, r.group_id, k.ancestor
    {%- for column in carried %}, {{ "NULL" if column in ("label", "across") else "r." ~ column }}{% endfor +%}
FROM {{ rows }} AS r
JOIN {{ ancestors }} AS k ON k.item = {{ item }} AND k.depth = 0
{% endblock %}

{% block item_counts %}
-- Reads the items' row counts. Gives them as text, and those of their categories.
{% set item = binary.format("CAST(c.item AS VARCHAR)") %}
SELECT group_id, item, CAST(sum(n) AS BIGINT) AS n
FROM (
    SELECT c.group_id, {{ item }} AS item, c.n FROM {{ counts }} AS c
    UNION ALL
    SELECT c.group_id, k.ancestor AS item, c.n
    FROM {{ counts }} AS c
    JOIN {{ ancestors }} AS k ON k.item = {{ item }} AND k.depth = 0
) AS counts
GROUP BY group_id, item
{% endblock %}
