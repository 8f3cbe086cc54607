"""Where series come from: generated control charts and UCR files."""
