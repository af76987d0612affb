{# Tests recommendations on the latest baskets, by hiding one item of each and seeing whether it is offered. #}

{% block later_baskets %}
-- Reads the rows. Gives the baskets after the first {{ earlier }}: in time, or else in the order of the user's ids.
{% from "analysis/recommend/_order.sql" import by_age %}
SELECT basket, place
FROM (
    SELECT b.basket, row_number() OVER (ORDER BY {{ by_age(order, keys, timed) }}) AS place
    FROM (SELECT basket{{ ", min(time) AS started" if timed }} FROM {{ rows }} AS r GROUP BY basket) AS b
    {% if keys %}
    JOIN {{ keys }} AS k ON k.basket = b.basket
    {% endif %}
) AS placed
WHERE place > {{ earlier }}
{% endblock %}

{% block later %}
-- Reads the rows. Gives the later baskets that have two or more items. One random item of each is marked `hidden`.
SELECT basket, group_id, item, nth = 1 AS hidden
FROM (
    SELECT basket, group_id, item, count(*) OVER (PARTITION BY basket) AS size, row_number() OVER (
        PARTITION BY basket
        ORDER BY hash(CAST(place AS VARCHAR) || ' {{ seed }} ' || CAST(item AS VARCHAR)) ASC, item ASC
    ) AS nth
    FROM (
        SELECT DISTINCT r.basket, r.group_id, p.place, r.item
        FROM {{ rows }} AS r
        JOIN {{ places }} AS p ON p.basket = r.basket
        WHERE r.item IS NOT NULL{{ " AND r.item NOT IN (SELECT ancestor FROM %s)" % ancestors if ancestors }}
    ) AS lines
) AS shuffled
WHERE size > 1
{% endblock %}

{% block part %}
-- Reads the later baskets. Gives {{ "only their hidden items" if hidden else "them without their hidden items" }}.
SELECT basket, group_id, item FROM {{ rows }} WHERE {{ "NOT " if not hidden }}hidden
{% endblock %}

{% block neighbours %}
-- Reads the frequent pairs. Gives each item's nearest neighbours by cosine similarity. The cosines are whole
-- millionths, so that their sums do not depend on the order of adding.
WITH items AS (
    SELECT m.code AS mined, c.code, s.n, k.for_sale
    FROM {{ itemsets }} AS s
    JOIN {{ mined }} AS m ON m.code = list_extract(s.codes, 1)
    JOIN {{ codes }} AS c ON c.group_id = m.group_id AND c.item = m.item
    JOIN {{ catalog }} AS k ON k.code = c.code
    WHERE s.length = 1
)
SELECT code, other, cosine
FROM (
    SELECT code, other, cosine, row_number() OVER (PARTITION BY code ORDER BY cosine DESC, other DESC) AS nth
    FROM (
        {% for one in (1, 2) %}
        {{ "UNION ALL " if loop.last }}SELECT a.code, c.code AS other,
            CAST(round(1e6 * s.n / sqrt(CAST(a.n AS DOUBLE) * c.n)) AS BIGINT) AS cosine
        FROM {{ itemsets }} AS s
        JOIN items AS a ON a.mined = list_extract(s.codes, {{ one }})
        JOIN items AS c ON c.mined = list_extract(s.codes, {{ 3 - one }}) AND c.for_sale = 1
        WHERE s.length = 2
        {% endfor %}
    ) AS pairs
) AS numbered
WHERE nth <= {{ most }}
{% endblock %}

{% block cosine %}
-- Reads the baskets. Scores each neighbour of a basket's items by the sum of its cosines with those items.
SELECT l.basket, k.other AS code, sum(k.cosine) AS score, CAST(NULL AS INTEGER) AS place, 0 AS times
FROM {{ lines }} AS l
JOIN {{ neighbours }} AS k ON k.code = l.code
GROUP BY l.basket, k.other
{% endblock %}

{% block again %}
-- Reads purchases. Gives each basket the items that its customer bought most often. There are enough of them to leave
-- {{ top }} once the basket's own items are removed.
SELECT o.basket, p.code, p.times AS score, CAST(NULL AS INTEGER) AS place, p.times
FROM {{ owners }} AS o
LEFT JOIN (SELECT basket, count(*) AS size FROM {{ lines }} GROUP BY basket) AS s ON s.basket = o.basket
JOIN (
    SELECT t.*, row_number() OVER (PARTITION BY customer ORDER BY times DESC, code DESC) AS nth FROM {{ totals }} AS t
) AS p ON p.customer = o.customer
WHERE p.nth <= coalesce(s.size, 0) + {{ top }}
{% endblock %}

{% block trial %}
-- Reads what each method offered to the later baskets. Gives how often the hidden item was among the offers, with
-- Wilson's 95% interval for that rate.
{% set z2 = 1.959964 ** 2 %}
SELECT t.*, hits / size AS hit_rate
    {% for name, sign in (("lower", "-"), ("upper", "+")) %}
    , greatest(0, least(1,
        (hits + {{ z2 / 2 }} {{ sign }} sqrt({{ z2 }} * hits * (1 - hits / size) + {{ z2 * z2 / 4 }}))
            / (size + {{ z2 }})
    )) AS hit_rate_{{ name }}
    {% endfor %}
FROM (
    {% for method, ranks in methods.items() %}
    {{ "UNION ALL " if not loop.first }}SELECT {{ loop.index }} AS line, '{{ method }}' AS method,
        CAST({{ baskets }} AS BIGINT) AS baskets, CAST({{ baskets }} AS DOUBLE) AS size,
        CAST(count(DISTINCT r.basket) AS DOUBLE) / {{ baskets }} AS coverage, count(h.basket) AS hits
    FROM {{ ranks }} AS r
    LEFT JOIN {{ hidden }} AS h ON h.basket = r.basket AND h.code = r.code
    {% endfor %}
) AS t
{% endblock %}
