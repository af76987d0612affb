"""From a source's rows to numbered baskets of coded items."""
