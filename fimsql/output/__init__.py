"""Results on their way out: to files, terminals and notebooks."""
