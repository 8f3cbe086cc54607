"""Studies of the data and the methods that a script or a notebook holds."""
