-- Reads an attribute's values with their counts; gives each quantile's least value. Equal values stay together.
SELECT min(amount) AS low
FROM (
    SELECT amount, floor(
        (2 * sum(cells) OVER (ORDER BY amount ASC) - cells) * CAST({{ count }} AS DOUBLE) / (2 * sum(cells) OVER ())
    ) AS quantile
    FROM (
        SELECT amount, sum(cells) AS cells
        FROM (SELECT {{ number }} AS amount, cells FROM {{ values }}) AS parsed
        WHERE abs(amount) < CAST('Infinity' AS DOUBLE)
        GROUP BY amount
    ) AS amounts
) AS ranked
GROUP BY quantile
ORDER BY low ASC
