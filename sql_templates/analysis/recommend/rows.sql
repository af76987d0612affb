{# Makes a basket of the user's cart, and gives the columns of the tables that `recommend` returns. #}

{% block carts %}
-- Reads a cart's items. Gives one basket of them in each group, numbered like the group.
SELECT g.group_id AS basket, g.group_id, c.item FROM {{ groups }} AS g CROSS JOIN {{ cart }} AS c
{% endblock %}

{% block unknown %}
-- Reads a cart. Gives its items that are in no antecedent{{ ", and whose categories are in none" if ancestors }}.
{% from "analysis/_items.sql" import spelling %}
SELECT c.item
FROM (
    SELECT item, item AS standing FROM {{ cart }}
    {% if ancestors %}
    UNION ALL SELECT item, ancestor FROM {{ ancestors }} WHERE item IN (SELECT item FROM {{ cart }})
    {% endif %}
) AS c
LEFT JOIN (
    SELECT DISTINCT {{ spelling("member", fold) }} AS spelling
    FROM (SELECT {{ "unnest(because)" | element }} AS member FROM {{ antecedents }}) AS m
) AS k ON k.spelling = {{ spelling("c.standing", fold) }}
WHERE c.item IS NOT NULL
GROUP BY c.item
HAVING count(k.spelling) = 0
ORDER BY c.item ASC
{% endblock %}

{% block named %}
-- Reads the catalog. Gives each item its name, and its group's segment.
SELECT c.code, c.item, coalesce({{ "l.label, " if labels }}c.label, CAST(c.item AS VARCHAR)) AS label
    {%- for i in range(1, segments + 1) %}, g.segment{{ i }}{% endfor +%}
FROM {{ catalog }} AS c
JOIN {{ groups }} AS g ON g.group_id = c.group_id
{% if labels %}
LEFT JOIN {{ labels }} AS l ON CAST(l.item AS VARCHAR) = CAST(c.item AS VARCHAR)
{% endif %}
{% endblock %}

{% block offered %}
-- Reads each basket's ranked offers. Gives the columns of the recommendations. Only a rule has a `because`.
SELECT
    {% for i in range(1, keys + 1) %}
    {{ "CAST(1 AS BIGINT)" if of_cart else "k.key%d" % i if numbers else "r.basket" }} AS key{{ i }},
    {% endfor %}
    c.*, c.label AS item_label, r.rank, a.because{{ ", a.because_labels" if labelled }},
    {% if habits %}
    CAST(coalesce(bit_count(p.bits & v.recent), 0) AS BIGINT) AS bought_before,
    {% endif %}
    {{ "coalesce(o.confidence, CASE WHEN r.times = 0 THEN b.support END)" if bestsellers else "o.confidence" }}
        AS confidence
FROM {{ ranks }} AS r
JOIN {{ named }} AS c ON c.code = r.code
LEFT JOIN {{ offers }} AS o ON o.place = r.place
LEFT JOIN {{ antecedents }} AS a ON a.id = o.id
{% if habits %}
LEFT JOIN {{ habits.pasts }} AS v ON v.basket = r.basket
LEFT JOIN {{ habits.purchases }} AS p ON p.customer = v.customer AND p.block = v.block AND p.code = r.code
{% endif %}
{% if bestsellers %}
LEFT JOIN {{ bestsellers }} AS b ON b.code = r.code
{% endif %}
{% if numbers %}
JOIN {{ numbers }} AS k ON k.basket = r.basket
{% endif %}
{% endblock %}

{% block per_item %}
-- Reads the offers. Gives the first {{ top }} companions of each single item.
SELECT {% for i in range(1, segments + 1) %}c.segment{{ i }}, {% endfor +%}
    {{ "list_extract(a.because, 1)" | element }} AS item, CAST(o.companion_rank AS BIGINT) AS rank, c.item AS companion,
    o.n AS count, o.confidence, o.adjusted_lift, c.label AS companion_label,
    round(o.n / nullif(o.confidence, 0)) AS baskets
    {{- ", %s AS item_label" % ("list_extract(a.because_labels, 1)" | element) if labelled }}
FROM (
    SELECT o.*,
        {{ "row_number() OVER (PARTITION BY id ORDER BY adjusted_lift DESC NULLS LAST, offer_number ASC)"
            if by_lift else "offer_number" }}
        AS companion_rank
    FROM {{ offers }} AS o
) AS o
JOIN {{ antecedents }} AS a ON a.id = o.id AND a.length = 1
JOIN {{ named }} AS c ON c.code = o.code
WHERE o.companion_rank <= {{ top }}
{% endblock %}
