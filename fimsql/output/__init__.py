"""Delivers results: orders and names their columns, and sends them to files, tables, frames and screens."""
