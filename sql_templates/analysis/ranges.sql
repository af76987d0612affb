{# What tells an item's range: its categories, or its name. #}

{% block categories %}
-- Reads the codes. Gives each item with each of its categories, and each category with itself: it is its own range.
SELECT c.code, a.ancestor FROM {{ codes }} AS c JOIN {{ ancestors }} AS a ON a.item = c.item WHERE a.depth = 0
UNION ALL SELECT code, item AS ancestor FROM {{ codes }} WHERE item IN (SELECT ancestor FROM {{ ancestors }})
{% endblock %}

{% block commonest %}
-- Reads the items' row counts. Gives the names of the commonest.
SELECT {{ "coalesce(l.label, CAST(i.item AS VARCHAR))" if labels else "i.item" }} AS name
FROM (SELECT item, sum(n) AS n FROM {{ counts }} GROUP BY item) AS i
{{ "LEFT JOIN %s AS l ON l.item = i.item" % labels if labels }}
ORDER BY i.n DESC, i.item ASC
LIMIT {{ most }}
{% endblock %}

{% block names %}
-- Reads the codes. Gives each with its item's name.
SELECT c.code, {{ "coalesce(l.label, CAST(c.item AS VARCHAR))" if labels else "c.item" }} AS name
FROM {{ codes }} AS c
{{ "LEFT JOIN %s AS l ON l.item = c.item" % labels if labels }}
{% endblock %}
