-- Reads wide rows packed as arrays; gives a row per filled cell with its column's place, and one at place 0 per row.
{% import "sources/_text.sql" as m %}
SELECT {{ names | join(', ') }}, place,
    {{ 'cell' if not text else m.tidied('cell') if tidy else m.trimmed('cell') if sparse else 'cell' }} AS cell
FROM (
    SELECT {{ names | join(', ') }}, generate_subscripts(cells, 1) - 1 AS place,
        {{ ("unnest(cells)" | element) if text else "CAST(unnest(cells) AS DOUBLE)" }} AS cell
    FROM {{ rows }} AS packed
) AS unpacked
{% if not sparse %}
WHERE cell IS NOT NULL
{% elif text %}
WHERE cell <> '0' AND cell <> 'False' AND cell <> 'FALSE' AND cell <> 'false' AND cell <> '0.0'
{% else %}
WHERE cell > 0 AND NOT isnan(cell)
{% endif %}
