"""Finding likely matchings."""
