{# Looks up the baskets that hold some items, and items by part of their name. #}

{% block baskets %}
-- Reads the rows of some baskets. Gives each basket with its items, its customer, and the value of the items named.
SELECT b.*{% for key in keys %}, {{ "k." ~ key if numbers else "b.basket" }} AS {{ key }}{% endfor +%}
FROM (
    SELECT i.basket, min(i.group_id) AS group_id, count(*) AS length, list_sort(array_agg(i.item), 'ASC') AS itemset
        {% if labels %}
        , array_agg(coalesce(l.label, CAST(i.item AS VARCHAR)) ORDER BY i.item ASC) AS itemset_labels
        {% endif %}
        {{ ", min(i.customer) AS customer" if "customer" in carried }}
        {{ ", CAST(coalesce(sum(CASE WHEN w.item IS NOT NULL THEN i.value END), 0) AS DOUBLE) AS value"
            if "value" in carried }}
    FROM (
        SELECT basket, item, min(group_id) AS group_id
            {{- ", min(customer) AS customer" if "customer" in carried }}
            {{- ", sum(CAST(value AS DECIMAL(28, 8))) AS value" if "value" in carried }}
        FROM {{ rows }}
        WHERE item IS NOT NULL
        GROUP BY basket, item
    ) AS i
    LEFT JOIN {{ wanted.items }} AS w ON w.item = i.item
    {% if labels %}
    LEFT JOIN {{ labels }} AS l ON l.item = i.item
    {% endif %}
    GROUP BY i.basket
) AS b
{% if numbers %}
JOIN {{ numbers }} AS k ON k.basket = b.basket
{% endif %}
{% endblock %}

{% block items %}
-- Reads the items. Gives those that have all of the words in their code or label, with their number of baskets.
SELECT 0 AS group_id, i.item, min(i.label) AS item_label, count(DISTINCT r.basket) AS count,
    CAST(count(DISTINCT r.basket) AS DOUBLE) / {{ [baskets, 1] | max }} AS support
FROM (
    SELECT c.item, min(c.label) AS label
    FROM (
        SELECT c.item, coalesce({{ "l.label" if labels else "NULL" }}, CAST(c.item AS VARCHAR)) AS label
        FROM {{ counts }} AS c{{ " LEFT JOIN %s AS l ON l.item = c.item" % labels if labels }}
    ) AS c
    {% if words %}
    JOIN {{ words }} AS w ON strpos(lower(CAST(c.item AS VARCHAR) || ' ' || c.label), lower(w.word)) > 0
    {% endif %}
    GROUP BY c.item
    HAVING count(*) = {{ words.rows if words else 1 }}
) AS i
JOIN {{ rows }} AS r ON r.item = i.item
GROUP BY i.item
{% endblock %}
