"""Example data, and the generators that make it."""
