"""Node-private releases of a graphon. docs/privacy.md has the guarantee and its proofs."""
