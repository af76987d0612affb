"""The entry points. Each checks its arguments, and hands them to the stages."""
