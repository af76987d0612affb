-- Reads a column of text; gives a value on which two ways of reading it differ, if there is one.
SELECT {{ cell }}
FROM {{ rows }}
WHERE {{ one }} <> {{ other }}
LIMIT 1
