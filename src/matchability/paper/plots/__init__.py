"""Data frame in, matplotlib figure out."""
