{# Gives items their labels, and finds items by their labels. #}

{% block given %}
-- Reads a table of names. Gives its rows for the items that occur.
SELECT i.item, t.label
FROM (SELECT DISTINCT item FROM {{ counts }}) AS i
JOIN (
    SELECT CAST({{ table.key | name }} AS VARCHAR) AS fimsql_key, CAST({{ label }} AS VARCHAR) AS label
    FROM {{ table.rows }} AS source
) AS t ON {{ "lower" if fold }}(t.fimsql_key) = {{ "lower" if fold }}(CAST(i.item AS VARCHAR))
{% endblock %}

{% block across %}
-- Reads the rows. Gives each row's item with its value in the `across` column, as a label.
SELECT item, across AS label FROM {{ rows }} AS r
{% endblock %}

{% block labels %}
-- Reads rows of item, label. Gives each item its commonest name that is not blank.
SELECT item, label
FROM (
    SELECT item, label, row_number() OVER (PARTITION BY item ORDER BY count(*) DESC, label ASC) AS place
    FROM {{ rows }} AS r
    WHERE trim(label) <> '' AND item IS NOT NULL
    GROUP BY item, label
) AS ranked
WHERE place = 1
{% endblock %}

{% block lookup %}
-- Reads the names that the user gave. For each that is not itself an item, gives the items that have it as a label.
SELECT DISTINCT w.name, CAST(l.item AS VARCHAR) AS item
FROM {{ names }} AS w
JOIN {{ labels }} AS l ON lower(trim(l.label)) = lower(trim(w.name))
WHERE w.name NOT IN (SELECT CAST(i.item AS VARCHAR) FROM {{ items }} AS i)
{% endblock %}
