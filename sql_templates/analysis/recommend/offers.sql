{# Gives integer codes to the items that can be offered, and ranks the rules' offers and the bestsellers. #}

{% block offered %}
-- Reads the rules' offers. Gives their items.
SELECT group_id, item, min(label) AS label FROM {{ consequents }} AS c GROUP BY group_id, item
{% endblock %}

{% block catalog %}
-- Reads the items of the rules{{ " and of the data" if sold }}. Gives one code to all the items that have the same
-- text. The items that sell least get the lowest codes.
{% from "analysis/_items.sql" import spelling %}
{% set item = "CAST(item AS VARCHAR)" if as_text else "item" %}
SELECT CAST(row_number() OVER (ORDER BY n ASC, spelling ASC, group_id ASC) AS INTEGER) AS code,
    row_number() OVER (ORDER BY item ASC, group_id ASC) AS item_order, group_id, spelling, item, label, for_sale
FROM (
    SELECT i.*, sum(sales) OVER (PARTITION BY group_id, spelling) AS n,
        max(own) OVER (PARTITION BY group_id, spelling) AS for_sale,
        row_number() OVER (PARTITION BY group_id, spelling ORDER BY source ASC, item ASC) AS nth
    FROM (
        SELECT 1 AS source, group_id, {{ spelling("item", fold) }} AS spelling, {{ item }} AS item, label,
            0 AS sales, 0 AS own
        FROM {{ offered }}
        {% if sold %}
        UNION ALL
        SELECT 2, group_id, {{ spelling("item", fold) }}, {{ item }}, NULL, n,
            {{ "CASE WHEN k.ancestor IS NULL THEN 1 ELSE 0 END" if sold.ancestors else 1 }}
        FROM {{ sold.item_counts }} AS c
        {% if sold.ancestors %}
        LEFT JOIN (SELECT DISTINCT ancestor FROM {{ sold.ancestors }}) AS k ON k.ancestor = c.item
        {% endif %}
        {% endif %}
        UNION ALL
        SELECT 3, group_id, spelling, NULL, NULL, 0, 0
        FROM (
            SELECT DISTINCT group_id, {{ spelling("member", fold) }} AS spelling
            FROM (SELECT group_id, {{ "unnest(because)" | element }} AS member FROM {{ antecedents }}) AS members
        ) AS spellings
    ) AS i
) AS numbered
WHERE nth = 1
{% endblock %}

{% block codes %}
-- Reads items. Gives those that are in the catalog, with their codes.
{% from "analysis/_items.sql" import spelling %}
SELECT c.code, c.item_order, i.group_id, i.item
FROM {{ items }} AS i
JOIN {{ catalog }} AS c ON c.group_id = i.group_id AND c.spelling = {{ spelling("i.item", fold) }}
{% endblock %}

{% block offers %}
-- Reads the rules' offers. Ranks them by confidence and then by count. `place` is the rank among all offers, and
-- `offer_number` is the rank among those of one antecedent.
SELECT o.*, CAST(row_number() OVER (PARTITION BY id ORDER BY place ASC) AS INTEGER) AS offer_number
FROM (
    SELECT CAST(o.id AS INTEGER) AS id, c.code, o.confidence, o.n, o.adjusted_lift,
        CAST(row_number() OVER (ORDER BY o.confidence DESC, o.n DESC NULLS LAST, c.item_order ASC, o.id ASC)
            AS INTEGER) AS place
    FROM {{ consequents }} AS o
    JOIN {{ codes }} AS c ON c.group_id = o.group_id AND c.item = o.item
) AS o
{% endblock %}

{% block antecedents %}
-- Reads the antecedents. Gives them as codes.
{% from "analysis/_items.sql" import spelling %}
SELECT CAST(id AS INTEGER) AS id, list_sort(array_agg(code), 'ASC') AS codes, count(*) AS length
FROM (
    SELECT DISTINCT m.id, c.code
    FROM (SELECT id, group_id, {{ "unnest(because)" | element }} AS member FROM {{ antecedents }}) AS m
    JOIN {{ catalog }} AS c ON c.group_id = m.group_id AND c.spelling = {{ spelling("m.member", fold) }}
) AS members
GROUP BY id
{% endblock %}

{% block bestsellers %}
-- Reads the coded rows. Ranks the items of each group by the number of baskets that hold them.
SELECT c.code, c.group_id, CAST(s.n AS DOUBLE) / g.baskets AS support,
    row_number() OVER (PARTITION BY c.group_id ORDER BY s.n DESC, c.item_order ASC) AS sales_rank
FROM (SELECT code, count(DISTINCT basket) AS n FROM {{ rows }} AS r GROUP BY code) AS s
JOIN {{ catalog }} AS c ON c.code = s.code AND c.for_sale = 1
JOIN {{ groups }} AS g ON g.group_id = c.group_id
{% endblock %}
