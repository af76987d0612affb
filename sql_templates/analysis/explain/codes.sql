{# The codes of a table's values. #}

{% block values %}
-- Reads the rows. Gives each column's values that are not blank, with their counts.
{% for place, source in sources.items() %}
SELECT {{ place }} AS place,
    {{ "cell%d" % place if source.is_amount else "CAST(NULL AS DOUBLE)" }} AS amount,
    {{ "''" if source.is_amount else "cell%d" % place }} AS cell, count(*) AS n
FROM {{ rows }} AS r
WHERE cell{{ place }} IS NOT NULL
GROUP BY cell{{ place }}
{{ "UNION ALL" if not loop.last }}
{% endfor %}
{% endblock %}

{% block looks %}
-- Reads the values. Gives per column of text how many there are, how many have a digit, and how many are ISO dates.
SELECT place, count(*), count(CASE WHEN regexp_matches(cell, '[0-9]') THEN 1 END),
    count(CASE WHEN regexp_full_match(cell, '[0-9]{4}-[0-9]{2}-[0-9]{2}([ T][0-9:.]+Z?)?') THEN 1 END)
FROM {{ values }}
WHERE amount IS NULL
GROUP BY place
{% endblock %}

{% block codes %}
-- Reads the values. Gives each a code from 2 on: words first, and then numbers or dates in their order. Where those are
-- too many, the values of one quantile share a code.
SELECT place, amount, cell, n, ordered,
    1 + dense_rank() OVER (PARTITION BY place ORDER BY ordered ASC,
        CASE WHEN ordered = 1 AND size > {{ most }} THEN floor((upto - n) * {{ most | double }} / total)
            ELSE CAST(turn AS DOUBLE) END ASC
    ) AS code
FROM (
    SELECT *, max(turn) OVER (PARTITION BY place, ordered) AS size, sum(n) OVER (PARTITION BY place, ordered) AS total,
        sum(n) OVER (PARTITION BY place, ordered ORDER BY turn ASC, cell ASC ROWS UNBOUNDED PRECEDING) AS upto
    FROM (
        SELECT *, dense_rank() OVER (
            PARTITION BY place, ordered ORDER BY coalesce(amount, 0) ASC,
                CASE WHEN amount IS NULL THEN cell ELSE '' END ASC
        ) AS turn
        FROM (
            SELECT *, CASE WHEN amount IS NOT NULL{% for place in dated %} OR place = {{ place }}{% endfor %} THEN 1
                ELSE 0 END AS ordered
            FROM (
                SELECT place, cell, n,
                    {% for place, number in numbers.items() %}
                    {{ "CASE " if loop.first }}WHEN place = {{ place }}
                        THEN {{ number }}{{ " ELSE amount END" if loop.last }}
                    {% else %}
                    amount
                    {% endfor %}
                    AS amount
                FROM {{ values }}
            ) AS parsed
        ) AS sorted
    ) AS turns
) AS sums
{% endblock %}

{% block columns %}
-- Reads the codes. Gives per column its first ordered code, its last code, its values, those with an order, its rows
-- that are not blank, and the span of its values if all are whole numbers.
SELECT place, min(CASE WHEN ordered = 1 THEN code END), max(code), count(*),
    count(CASE WHEN ordered = 1 THEN 1 END), sum(n),
    CASE WHEN count(CASE WHEN amount = floor(amount) THEN 1 END) = count(*) THEN max(amount) - min(amount) END
FROM {{ codes }}
GROUP BY place
ORDER BY place
{% endblock %}

{% block lowest %}
-- Reads the codes. Gives the lowest value of some.
SELECT code, min(amount), min(cell)
FROM {{ codes }}
WHERE place = {{ place }} AND code IN ({{ wanted | join(", ") }})
GROUP BY code
{% endblock %}
