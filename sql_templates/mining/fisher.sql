{# Fisher's exact test. #}

{% block tables %}
-- Fisher's exact test, first half. Reads rules. Gives the distinct two-by-two tables that may be significant, with
-- the logarithm of their hypergeometric probability, and how many further terms of the tail can matter.
{% set cells = {"a": "+", "c": "+", "total - a": "+", "total - c": "+",
    "total": "-", "n": "-", "a - n": "-", "c - n": "-", "total - a - c + n": "-"} %}
SELECT n, a, c, total, log_first,
    -- The terms fall at least as fast as the second does, and past ten standard deviations they are nothing.
    CAST(ceil(CASE
        WHEN least(a, c) = n THEN 0
        ELSE least(CAST(least(a, c) - n AS DOUBLE), 10 * sqrt(CAST(n AS DOUBLE)) + 20,
            45 / ln(CAST((n + 1) * (total - a - c + n + 1) AS DOUBLE) / ((a - n) * (c - n))))
    END) AS BIGINT) AS terms
FROM (
    -- Not every engine has lgamma: ln x! is Stirling's series for (x + 8)!, less the eight factors.
    SELECT n, a, c, total, 0{% for sign in cells.values() %}{% set z = "z%d" % loop.index +%}
        {{ sign }} (({{ z }} + 0.5) * ln({{ z }}) - {{ z }}
            + (1 - (1 - 2 / (7 * {{ z }} * {{ z }})) / (30 * {{ z }} * {{ z }})) / (12 * {{ z }})
            - ln({{ z }}{% for i in range(1, 8) %} * ({{ z }} - {{ i }}){% endfor %})){% endfor +%}
        - ln(2 * pi()) / 2 AS log_first
    FROM (
        SELECT n, a, c, total{% for cell in cells %}, CAST({{ cell }} + 8 AS DOUBLE) AS z{{ loop.index }}{% endfor +%}
        FROM (SELECT DISTINCT n, a, c, total FROM {{ rules }} WHERE n * total > a * c) AS positive
    ) AS shifted
) AS t
WHERE log_first <= ln({{ cutoff | double }}) + 0.001
{% endblock %}

{% block significant %}
-- Fisher's exact test, second half. Sums each table's tail, a term from the one before. Gives the significant rules.
{% macro exp(x) %}CASE WHEN {{ x }} < -744 THEN 0 ELSE exp({{ x }}) END{% endmacro %}
SELECT r.*, p.p_value
FROM {{ rules }} AS r
JOIN (
    SELECT n, a, c, total, {{ exp("log_p") }} AS p_value
    FROM (
        SELECT n, a, c, total, min(log_first) + ln(sum({{ exp("log_share") }})) AS log_p
        FROM (
            SELECT n, a, c, total, log_first, sum(CASE
                WHEN i = 0 THEN 0
                ELSE ln(CAST((a - n - i + 1) * (c - n - i + 1) AS DOUBLE) / ((n + i) * (total - a - c + n + i)))
            END) OVER (PARTITION BY n, a, c, total ORDER BY i ASC) AS log_share
            FROM {{ tables }} AS t
            JOIN range({{ terms + 1 }}) AS steps(i) ON i <= t.terms
        ) AS tail
        GROUP BY n, a, c, total
    ) AS sums
) AS p ON p.n = r.n AND p.a = r.a AND p.c = r.c AND p.total = r.total
WHERE p.p_value <= {{ cutoff | double }}
{% endblock %}

{% block terms %}
-- Reads two-by-two tables. Gives the most terms that any needs.
SELECT coalesce(max(terms), 0) AS terms FROM {{ tables }}
{% endblock %}
