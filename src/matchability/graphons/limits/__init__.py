"""Sampling from a graphon, and the senses in which graphs converge to it."""
