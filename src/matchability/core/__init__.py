"""The graph type, and what every other package needs: checks, errors, seeds and kernels."""
