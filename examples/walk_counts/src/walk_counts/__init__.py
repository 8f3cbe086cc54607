"""A bench-core plugin."""
