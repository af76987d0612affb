-- Reads rows. Gives all of them.
SELECT * FROM {{ rows }} AS all_rows
