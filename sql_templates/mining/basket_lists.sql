{# Each basket as one row; and projection, which turns those into words. #}

{% block gather %}
-- Reads the coded rows. Gives each basket{{ " of one shard" if low is not none or high is not none }} as one row: the set of its codes, and their marks.
-- Where every row sets a bit of its own, there is no repeat to remove.
{% from "mining/_words.sql" import marks %}
SELECT basket, head, even, odd,
    {% if sorted %}
    codes
    {% else %}
    CASE WHEN size = CAST(bit_count(head) AS INTEGER) + bit_count(even) + bit_count(odd) THEN codes ELSE list_distinct(codes) END AS codes
    {% endif %}
FROM (
    SELECT r.basket, bit_or(b.head) AS head, bit_or(b.even) AS even, bit_or(b.odd) AS odd,
        {% if sorted %}
        array_agg(DISTINCT r.code ORDER BY r.code ASC) AS codes
        {% else %}
        array_agg(r.code) AS codes, count(*) AS size
        {% endif %}
    FROM {{ rows }} AS r
    JOIN (SELECT code, {{ marks("code", tail) }} FROM {{ codes }}) AS b ON b.code = r.code
    {% for operator, bound in ((">=", low), ("<", high)) if bound is not none %}
    {{ "WHERE" if loop.first else "    AND" }} r.basket {{ operator }} {{ bound }}
    {% endfor %}
    GROUP BY r.basket
) AS gathered
{% endblock %}

{% block lines %}
-- Reads the baskets' lists. Gives a line for each basket and code.
SELECT basket, unnest(codes) AS code FROM {{ lists }} AS l
{% endblock %}
