-- Reads rows and spellings; gives the rows with one spelling for each item.
SELECT {{ names | join(', ') }}, coalesce(spelling, written.item) AS item
FROM {{ rows }} AS written
LEFT JOIN {{ spellings }} AS spellings ON spellings.item = written.item
