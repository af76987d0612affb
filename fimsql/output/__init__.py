"""Delivers results: orders and names their columns, and sends them to files, tables, frames, terminals and notebooks."""
