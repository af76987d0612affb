{# Reads rules that another run saved, and matches their items with those of the data. #}

{% block none %}
-- Gives the columns of saved rules, and no row.
SELECT [''] AS antecedent, [''] AS consequent{% for figure in figures %}, 0 AS {{ figure }}{% endfor %} WHERE FALSE
{% endblock %}

{% block latest %}
-- Reads a history of rules. Gives those of its last run.
SELECT * FROM {{ rows }} AS h WHERE {{ column | name }} = (SELECT max({{ column | name }}) FROM {{ rows }} AS runs)
{% endblock %}

{% block last_run %}
-- Reads a history of rules. Gives the time of its last run.
SELECT max({{ column | name }}) AS mined_at FROM {{ rows }} AS runs
{% endblock %}

{% block with_items %}
-- Reads saved rules. Gives them without the rows that stand for a run with no rule, whose sides are NULL or empty.
SELECT * FROM {{ rows }} AS saved
WHERE {% for side, is_list in sides.items() %}{{ " OR " if not loop.first }}
    {% if is_list %}len({{ side | name }}) > 0{% else %}CAST({{ side | name }} AS VARCHAR) NOT IN ('', '[]'){% endif +%}
{% endfor %}
{% endblock %}

{% block rules %}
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
{% endblock %}

{% block respelled %}
-- Reads saved rules. Gives their items and segments as the data's types write them. Runs only in DuckDB.
{% import "sources/_text.sql" as m %}
{% macro respelled(value, kind) -%}
{% set text = "CAST(%s AS VARCHAR)" % value %}
{% set typed = "TRY_CAST(%s AS %s)" % (text, kind) %}
coalesce(CASE WHEN {{ "CAST(CAST(%s AS VARCHAR) AS DOUBLE) = TRY_CAST(%s AS DOUBLE)" % (typed, text)
    if kind.startswith("DECIMAL") else "TRUE" }}
        THEN CAST({{ typed }} AS VARCHAR) END, nullif({{ text }}, ''))
{%- endmacro %}
SELECT * REPLACE (
    {% for side, kind in lists.items() %}
    list_transform({{ side }}, lambda item: {{ respelled("item", kind) }}) AS {{ side }}
        {{- "," if segments or not loop.last }}
    {% endfor %}
    {% for segment, kind in segments.items() %}
    {% if kind %}
    {{ respelled("r." ~ segment, kind) }}
    {% else %}
    -- Spaces around it count only where the data has them too.
    CASE WHEN r.{{ segment }} IN (SELECT CAST({{ segment }} AS VARCHAR) FROM {{ groups }}) THEN r.{{ segment }}
        ELSE {{ m.tidied("r." ~ segment) }} END
    {% endif %}
    AS {{ segment }}{{ "," if not loop.last }}
    {% endfor %}
)
FROM {{ rules }} AS r
{% endblock %}

{% block members %}
-- Reads saved rules and the data's items. Gives a row for each item of each rule, with the data's matching item and its
-- number of rows. `side` is 1 for the antecedent and 2 for the consequent.
{% from "analysis/_items.sql" import members, spelling %}
SELECT m.id, g.group_id, m.side, c.item, c.n
FROM {{ members(rules) }} AS m
JOIN {{ rules }} AS r ON r.id = m.id
LEFT JOIN {{ groups }} AS g ON g.baskets >= 0
    {% for i in range(1, segments + 1) %}
    AND CAST(g.segment{{ i }} AS VARCHAR) IS NOT DISTINCT FROM CAST(r.segment{{ i }} AS VARCHAR)
    {% endfor %}
LEFT JOIN {{ counts }} AS c
    ON c.group_id = g.group_id AND {{ spelling("c.item", fold) }} = {{ spelling("m.item", fold) }}
{% endblock %}

{% block codes %}
-- Reads the items of saved rules. Gives a code to each that the data has, the rarest first.
SELECT CAST(row_number() OVER (ORDER BY n ASC, group_id ASC, item ASC) AS INTEGER) AS code, group_id, item
FROM (SELECT DISTINCT group_id, item, n FROM {{ members }} WHERE item IS NOT NULL) AS items
{% endblock %}

{% block coded %}
-- Reads the items of saved rules. Gives them with their codes.
SELECT m.id, m.group_id, m.side, c.code
FROM {{ members }} AS m
LEFT JOIN {{ codes }} AS c ON c.group_id = m.group_id AND c.item = m.item
{% endblock %}

{% block parts %}
-- Reads the coded members of rules. Gives each rule's antecedent (1), consequent (2) and whole (3) as an itemset,
-- where the data has all of its items.
SELECT id, part, list_sort(array_agg(code), 'ASC') AS codes, count(*) AS length
FROM (
    SELECT id, side AS part, code FROM {{ members }}
    UNION
    SELECT id, 3 AS part, code FROM {{ members }}
) AS m
GROUP BY id, part
HAVING count(code) = count(*)
{% endblock %}

{% block items %}
-- Reads saved rules. Gives their items.
{% from "analysis/_items.sql" import members %}
SELECT DISTINCT CAST(item AS VARCHAR) AS item
FROM {{ members(rules) }} AS m
{% endblock %}

{% block labels %}
-- Reads saved rules. Gives the first item of each side, with its label.
{% for side in ("antecedent", "consequent") %}
{{ "UNION ALL " if loop.last }}SELECT {{ ("list_extract(%s, 1)" % side) | element }} AS item,
    {{ ("list_extract(%s_labels, 1)" % side) | element }} AS label
FROM {{ rules }}
{% endfor %}
{% endblock %}
