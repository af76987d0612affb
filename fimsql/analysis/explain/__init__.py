"""The few slices of a table that account for a figure. `rounds.py` is the place to start reading."""
