"""The cut norm, and distances between graphs and graphons."""
