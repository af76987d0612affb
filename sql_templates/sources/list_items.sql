-- Reads a row per basket with a list; gives a row per item, and one with NULL for an empty list.
SELECT {{ names | join(', ') }}, {{ item }} AS item
FROM (
    SELECT {{ names | join(', ') }}, unnest(CASE WHEN array_length(pieces) > 0 THEN pieces ELSE [NULL] END) AS item
    FROM (SELECT {{ names | join(', ') }}, {{ items }} AS pieces FROM {{ lists }} AS lists) AS split
) AS unnested
