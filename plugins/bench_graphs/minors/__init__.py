"""The exact vertex-minor solver."""
