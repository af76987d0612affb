{# The best items to add to each basket. #}

{% block rule_offers %}
-- Reads rules. Gives each item of each consequent as an offer, with its place: the surest and best attested first.
{% from "analysis/_items.sql" import spelling %}
SELECT row_number() OVER (ORDER BY confidence DESC, count DESC, item ASC, array_length(because) ASC, because ASC) AS place,
    id, because, confidence, {{ spelling("item", fold) }} AS spelling,
    {% if labelled %}
    antecedent_labels AS because_labels, CASE WHEN array_length(consequent) = 1 THEN {{ "list_extract(consequent_labels, 1)" | element }} END AS label,
    {% else %}
    CASE WHEN id IS NULL THEN because END AS because_labels, CAST(NULL AS VARCHAR) AS label,
    {% endif %}
    item
FROM (SELECT r.*, antecedent AS because, {{ "unnest(consequent)" | element }} AS item FROM {{ rules }} AS r) AS offers
{% endblock %}

{% block bestsellers %}
-- Reads the rows. Gives each item as an offer, with its place by the baskets that hold it.
{% from "analysis/_items.sql" import spelling %}
SELECT row_number() OVER (ORDER BY n DESC, item ASC) AS place, CAST(n AS DOUBLE) / {{ [baskets, 1] | max }} AS confidence,
    {{ spelling("item", fold) }} AS spelling, item
FROM (SELECT item, count(DISTINCT basket) AS n FROM {{ rows }} AS r WHERE item IS NOT NULL GROUP BY item) AS sold
{% endblock %}

{% block held %}
-- Reads the rows. Gives each basket's items as text; NULL for an empty one.
{% from "analysis/_items.sql" import spelling %}
SELECT DISTINCT basket, {{ spelling("item", fold) }} AS spelling
FROM {{ rows }} AS r
{% endblock %}

{% block antecedents %}
-- Reads the parts of rules. Gives each rule's antecedent, with one id for all rules that share it.
SELECT id AS rule_id, min(id) OVER (PARTITION BY codes) AS id, codes, length
FROM {{ parts }} AS p
WHERE part = 1
{% endblock %}

{% block distinct %}
-- Reads the rules' antecedents. Gives each once.
SELECT id, codes, length FROM {{ antecedents }} WHERE rule_id = id
{% endblock %}

{% block by_antecedent %}
-- Reads offers. Gives each antecedent's best offer of each item, with its turn among them.
SELECT id, spelling, place, row_number() OVER (PARTITION BY id ORDER BY place ASC) AS turn
FROM (
    SELECT a.id, o.spelling, min(o.place) AS place
    FROM {{ offers }} AS o
    JOIN {{ antecedents }} AS a ON a.rule_id = o.id
    GROUP BY a.id, o.spelling
) AS best
{% endblock %}

{% block ranks %}
-- Reads baskets and offers. Gives each basket the first {{ top }} items that it lacks: by rules, then bestsellers.
-- Of any one list of offers, a basket can need only that many more than it has items.
{% set after_rules = "CAST(%d AS BIGINT)" % 2**40 %}
WITH sizes AS (SELECT basket, count(spelling) + {{ top }} AS turns FROM {{ held }} GROUP BY basket)
SELECT basket, rank, place % {{ after_rules }} AS place, place > {{ after_rules }} AS filled
FROM (
    SELECT basket, place, row_number() OVER (PARTITION BY basket ORDER BY place ASC) AS rank
    FROM (
        SELECT basket, spelling, min(place) AS place
        FROM (
            {% if matches %}
            SELECT h.basket, o.spelling, o.place
            FROM {{ matches.holders }} AS h
            JOIN sizes AS s ON s.basket = h.basket
            JOIN {{ matches.offers }} AS o ON o.id = h.id AND o.turn <= s.turns
            {% endif %}
            {{ "UNION ALL" if matches and bestsellers }}
            {% if bestsellers %}
            SELECT s.basket, b.spelling, b.place + {{ after_rules }} AS place
            FROM sizes AS s
            JOIN (SELECT t.turns, b.* FROM (SELECT DISTINCT turns FROM sizes) AS t JOIN {{ bestsellers }} AS b ON b.place <= t.turns) AS b
                ON b.turns = s.turns
            {% endif %}
        ) AS offered
        GROUP BY basket, spelling
    ) AS o
    WHERE NOT EXISTS (SELECT 1 FROM {{ held }} AS h WHERE h.basket = o.basket AND h.spelling = o.spelling)
) AS ranked
WHERE rank <= {{ top }}
{% endblock %}
