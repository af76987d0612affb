{# Counts for a first look at the baskets. #}

{% block items %}
-- Reads the rows. Gives each item's name and the baskets that hold it.
SELECT {{ "coalesce(l.label, CAST(i.item AS VARCHAR))" if labels else "CAST(i.item AS VARCHAR)" }} AS name,
    CAST(i.item AS VARCHAR) AS spelling, i.n
FROM (SELECT item, count(DISTINCT basket) AS n FROM {{ rows }} AS r WHERE item IS NOT NULL GROUP BY item) AS i
{% if labels %}
LEFT JOIN {{ labels }} AS l ON l.item = i.item
{% endif %}
{% endblock %}

{% block top %}
-- Reads the items. Gives the commonest.
SELECT spelling, name, n FROM {{ items }} ORDER BY n DESC, name ASC LIMIT {{ most }}
{% endblock %}

{% block odd_items %}
-- Reads the items. Gives the commonest that are placeholders, or have spaces around them.
SELECT spelling, n
FROM {{ items }}
WHERE spelling <> trim(spelling) OR lower(spelling) IN ({{ placeholders | texts }})
ORDER BY n DESC, spelling ASC
LIMIT 3
{% endblock %}

{% block ladder %}
-- Reads the frequent items and pairs. Gives each support as a count, with how many items and pairs reach it.
{% from "baskets/_threshold.sql" import min_count %}
SELECT t.support, t.min_count{% for length in (1, 2) %},
    coalesce(sum(CASE WHEN s.length = {{ length }} THEN s.itemsets END), 0) AS length{{ length }}{% endfor +%}
FROM (SELECT support, {{ min_count(baskets, 1, "support") }} AS min_count FROM {{ supports }}) AS t
LEFT JOIN (SELECT length, n, count(*) AS itemsets FROM {{ itemsets }} AS i GROUP BY length, n) AS s
    ON s.n >= t.min_count
GROUP BY t.support, t.min_count
ORDER BY t.support DESC
{% endblock %}
