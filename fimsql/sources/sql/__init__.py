"""The SQL that users write: conditions and expressions."""
