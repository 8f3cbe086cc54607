"""The command line, and the built-in sub-commands."""
