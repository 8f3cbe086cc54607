"""The source behind a module, and compiling it."""
