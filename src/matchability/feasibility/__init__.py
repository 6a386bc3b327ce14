"""How much noise a graph tolerates before its vertices can no longer be told apart."""
