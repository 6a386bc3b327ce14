"""The command line: one module a command, each light at import so that help is quick."""
