-- Reads rows with their place in a segment. Gives the first of each.
SELECT * FROM {{ rows }} AS placed WHERE place <= {{ top }}
