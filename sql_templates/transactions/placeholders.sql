-- Reads the items. Gives the words for a blank that stand among them{{ "' values" if attributes }}, the commonest first.
SELECT word, sum(n) AS uses
FROM (SELECT {{ "regexp_replace(item, '^.*=', '')" if attributes else "item" }} AS word, n FROM {{ counts }}) AS words
WHERE lower(word) IN ({{ words | map("text") | join(", ") }})
GROUP BY word
ORDER BY uses DESC, word ASC
