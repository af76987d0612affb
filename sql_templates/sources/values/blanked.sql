{# An expression: the cell, or NULL if its text is one of the `blanks`. #}
CASE WHEN {{ "lower" if fold else "trim" }}(CAST({{ cell }} AS VARCHAR)) NOT IN ({{ blanks | texts }})
    THEN {{ cell }} END
