"""SQL that mines without Python."""
