"""What a pair of vertices is worth."""
