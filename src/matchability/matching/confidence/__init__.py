"""How sure each pair is, and whether the graphs are related at all."""
