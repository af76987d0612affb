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
