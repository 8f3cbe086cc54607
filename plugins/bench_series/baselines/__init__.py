"""The standard classifiers of series."""
