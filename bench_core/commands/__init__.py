"""The built-in sub-commands."""
