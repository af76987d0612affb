{# Gives integer codes to the items, and reads the baskets under those codes. #}

{% block codes %}
-- Reads the items' row counts. Gives a code to each item that may be frequent{{ ", rarest first" if not by_item }}.
SELECT CAST(row_number() OVER (ORDER BY {{ "c.n ASC, " if not by_item }}c.group_id ASC, c.item ASC) AS INTEGER) AS code,
    c.group_id, c.item, g.min_count, g.baskets
FROM {{ counts }} AS c
JOIN {{ groups }} AS g ON g.group_id = c.group_id
WHERE c.n >= g.min_count
{% endblock %}

{% block held %}
-- Reads the codes. Gives those that the itemsets hold.
SELECT * FROM {{ codes }} WHERE code IN (SELECT code FROM (SELECT unnest(codes) AS code FROM {{ itemsets }} AS s) AS m)
{% endblock %}

{% block rows %}
-- Reads the rows and the codes. Gives the rows of coded items.
SELECT r.basket, c.code{% for column in carried %}, r.{{ column }}{% endfor +%}
FROM {{ rows }} AS r
JOIN {{ codes }} AS c ON c.item = r.item{{ " AND c.group_id = r.group_id" if grouped }}
{% endblock %}

{% block lines %}
-- Reads the coded rows. Gives each basket as a set: a repeated item counts once.
SELECT DISTINCT basket, code
FROM {{ rows }} AS coded
{% endblock %}

{% block ancestors %}
-- Reads items with their ancestors. Gives those pairs as codes, the lower first.
SELECT DISTINCT least(a.code, b.code) AS low, greatest(a.code, b.code) AS high
FROM {{ ancestors }} AS k
JOIN {{ codes }} AS a ON a.item = k.item
JOIN {{ codes }} AS b ON b.item = k.ancestor AND b.group_id = a.group_id
{% endblock %}

{% block ancestors_as_items %}
-- Reads pairs of codes that no itemset may hold. Gives them as items, to be coded again.
SELECT low AS item, high AS ancestor FROM {{ ancestors }}
{% endblock %}
