"""From a config to dataset points and cells, each with its key."""
