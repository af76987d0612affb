-- Reads the items. Gives the commonest.
SELECT spelling, name, n FROM {{ items }} ORDER BY n DESC, name ASC LIMIT {{ most }}
