"""Writing, naming and downloading files."""
