-- Reads the taxonomy. Gives each item that occurs, as text, with its category at each level, written level=name.
{% macro text(sql) %}{{ binary.format("CAST(%s AS VARCHAR)" % sql) }}{% endmacro %}
SELECT DISTINCT i.level0
    {% for level in levels %}
    {% set category = "CAST(t.%s AS VARCHAR)" % (level | name) %}
    , {{ binary.format("CASE WHEN trim(%s) <> '' THEN %s || %s END" % (category, (level ~ "=") | text, category)) }} AS level{{ loop.index }}
    {% endfor %}
FROM (SELECT DISTINCT {{ text("item") }} AS level0 FROM {{ counts }}) AS i
JOIN {{ table.rows }} AS t
    {% if fold %}
    ON lower(CAST(t.{{ table.key | name }} AS VARCHAR)) = lower(i.level0)
    {% else %}
    ON {{ text("t." ~ table.key | name) }} = i.level0
    {% endif %}
