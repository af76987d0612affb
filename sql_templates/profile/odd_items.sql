-- Reads the items. Gives the commonest that are placeholders, or have spaces around them.
SELECT spelling, n
FROM {{ items }}
WHERE spelling <> trim(spelling) OR lower(spelling) IN ({{ placeholders | map("text") | join(", ") }})
ORDER BY n DESC, spelling ASC
LIMIT 3
