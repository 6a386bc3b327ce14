"""One parser a file format. Each returns a `Listing`, which `io.read` makes into a graph."""
