"""Words that files use for yes, for no, and for nothing."""

YES = ("true", "t", "yes", "y", "x", "✓", "✔", "wahr", "ja", "vrai", "oui", "verdadero", "si", "sí")
NO = ("false", "f", "no", "n", "falsch", "nein", "faux", "non", "falso")
#: Blanks, but only among numbers and dates. As items they are names.
MISSING = ("", "-", "?", "na", "n/a", "#n/a", "<na>", "nan", "nat", "none", "null", "(null)", "\\n")
#: What databases and data frames export in place of an id.
NO_ID = ("NULL", "null", "(null)", "\\N", "#N/A", "<NA>", "NaN", "nan", "None")
#: What spreadsheets call the row or column that sums the others,
TOTALS = ("Total", "TOTAL", "Totals", "Grand Total", "Grand total", "GRAND TOTAL", "Subtotal", "Gesamtergebnis")
#: what pandas does, which could also be a name,
MARGIN = "All"
#: and what they put beside an id for its subtotal.
SUBTOTAL = r"(?i)^(?:total|subtotal|somme|summe) | (?:total|subtotal|count|sum|ergebnis)$"
#: As items these are names too, but more often than not they were meant as blanks.
PLACEHOLDERS = ("?", "na", "n/a", "#n/a", "<na>", "nan", "none", "null", "(null)", "\\n")
