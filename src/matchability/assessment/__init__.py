"""Can a network be matched? The ceiling, the worst case, and trials of the blind matcher."""
