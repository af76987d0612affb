"""The plain values that every other folder shares: options, thresholds, measures and errors. None needs a database."""
