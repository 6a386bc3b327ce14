"""Linear and quadratic assignment: FAQ and tabu search."""
