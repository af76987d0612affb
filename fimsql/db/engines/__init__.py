"""One file per database: how to run a statement there."""
