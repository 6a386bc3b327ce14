"""One replicate of each of the workflow's experiments."""
