-- Reads the chunks' rows. Gives those of one batch, as transactions whose items are the codes.
SELECT basket, grp, code AS item, code FROM {{ rows }} WHERE batch = {{ batch }}
