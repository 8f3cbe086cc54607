"""Standard classifiers on linearly interpolated series."""
