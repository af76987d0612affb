-- Reads the events. Gives when each item of the rules came on sale and went off it, passing over a few early and late
-- customers.
SELECT code, count(*) AS customers,
    min(CASE WHEN from_start > few THEN earliest END) AS came, max(CASE WHEN from_end > few THEN latest END) AS went
FROM (
    SELECT code, earliest, latest, count(*) OVER (PARTITION BY code) * {{ stragglers | double }} AS few,
        row_number() OVER (PARTITION BY code ORDER BY earliest ASC) AS from_start,
        row_number() OVER (PARTITION BY code ORDER BY latest DESC) AS from_end
    FROM (
        SELECT l.code, min(e.ticks) AS earliest, max(e.ticks) AS latest
        FROM {{ h.lines }} AS l
        JOIN {{ h.events }} AS e ON e.event = l.event
        WHERE l.code IN (
            SELECT member
            FROM (SELECT unnest(codes) AS member FROM {{ nodes }} WHERE id IN (SELECT id FROM {{ rules }})) AS members
        )
        GROUP BY l.code, l.customer
    ) AS bought
) AS ranked
GROUP BY code
