"""The graphon behind one graph."""
