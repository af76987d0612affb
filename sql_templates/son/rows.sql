-- Reads the coded rows. Gives them with their chunk's group and batch{{ ", in order, so that a batch reads only its own" if batches > 1 }}.
{% from "son/_chunk.sql" import chunk %}
SELECT r.basket, c.grp * {{ chunks }} + r.chunk AS grp, r.code, r.chunk % {{ batches }} AS batch
FROM (SELECT basket, code, {{ chunk(chunks) }} AS chunk FROM {{ rows }} AS r) AS r
JOIN {{ codes }} AS c ON c.code = r.code
{% if batches > 1 %}
ORDER BY batch ASC
{% endif %}
