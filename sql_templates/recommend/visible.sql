-- Reads the later baskets. Gives them without their hidden item.
SELECT basket, grp, item FROM {{ rows }} WHERE NOT hidden
