-- Reads the coded rows. Gives those of one batch of chunks, as transactions whose items are the codes.
{% from "son/_chunk.sql" import chunk %}
SELECT basket, grp * {{ chunks }} + chunk AS grp, code AS item, code
FROM (SELECT *, {{ chunk(chunks) }} AS chunk FROM {{ rows }}) AS r
WHERE chunk % {{ batches }} = {{ batch }}
