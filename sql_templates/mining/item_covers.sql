{# Each item's cover as one row of words, with a bit for each basket of its group. #}

{% block commonest %}
-- Reads the items' row counts. Gives the highest.
SELECT coalesce(max(n), 0) AS most FROM {{ counts }}
{% endblock %}

{% block places %}
-- Reads the coded rows. Numbers the baskets of each group, from 0.
SELECT basket, group_id, row_number() OVER (PARTITION BY group_id ORDER BY basket ASC) - 1 AS place
FROM (SELECT DISTINCT r.basket, c.group_id FROM {{ rows }} AS r JOIN {{ codes }} AS c ON c.code = r.code) AS baskets
{% endblock %}

{% block shape %}
-- Reads the numbered baskets. Gives the most that a group has, and the most by which its items outnumber them.
SELECT coalesce(max(b.size), 0) AS most, coalesce(max(i.size - b.size), 0) AS spare_items
FROM (SELECT group_id, count(*) AS size FROM {{ places }} GROUP BY group_id) AS b
JOIN (SELECT group_id, count(*) AS size FROM {{ codes }} GROUP BY group_id) AS i ON i.group_id = b.group_id
{% endblock %}

{% block baskets %}
-- Reads the numbered baskets. Gives each its bit.
{% from "mining/_words.sql" import one_bit %}
SELECT basket, group_id, place, {{ one_bit("place", "w", width) }}
FROM {{ places }}
{% endblock %}

{% block items %}
-- Reads the coded rows and the baskets' bits. Gives each frequent item with its cover.
{% from "mining/_masks.sql" import each, size %}
SELECT c.code, c.group_id, c.min_count, {{ size("s.w", width) }} AS n, {{ each("s.w#", width) }}
FROM (
    SELECT r.code, {{ each("bit_or(b.w#) AS w#", width) }}
    FROM {{ rows }} AS r
    JOIN {{ baskets }} AS b ON b.basket = r.basket
    GROUP BY r.code
) AS s
JOIN {{ codes }} AS c ON c.code = s.code
WHERE {{ size("s.w", width) }} >= c.min_count
{% endblock %}

{% block group_sizes %}
-- Reads the codes. Gives each group that has any, with whether it has `few` baskets, and whether they are `few_long`.
SELECT group_id, CASE WHEN min(baskets) <= {{ few }} THEN 1 ELSE 0 END AS few,
    CASE WHEN min(baskets) <= {{ few }} AND count(*) > min(baskets) THEN 1 ELSE 0 END AS few_long
FROM {{ codes }}
GROUP BY group_id
{% endblock %}

{% block mixed %}
-- Reads the groups' sizes. Gives 1 if some have few long baskets while others have many baskets, and otherwise 0.
SELECT coalesce(max(few_long) * (1 - min(few)), 0) AS mixed FROM {{ sizes }}
{% endblock %}

{% block part %}
-- Reads the rows. Gives those of the groups whose `few_long` is {{ few_long }}.
SELECT * FROM {{ rows }} AS r WHERE group_id IN (SELECT group_id FROM {{ sizes }} WHERE few_long = {{ few_long }})
{% endblock %}
