-- Reads the items. Gives one that runs over several lines, if there is one.
SELECT min(item) AS item FROM {{ counts }} WHERE strpos(item, chr(10)) > 0
