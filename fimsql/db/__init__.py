"""Rendering templates and running them. Nothing here knows about mining."""
