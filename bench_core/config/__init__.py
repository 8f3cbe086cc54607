"""From a suite and its overrides to one checked config."""
