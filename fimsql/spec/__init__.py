"""Plain values: options, thresholds, measures and errors. Nothing here imports an engine."""
