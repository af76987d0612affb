"""From a table in each layout to a row per basket and item."""
