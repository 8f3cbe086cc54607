"""The command `vertex-minor`: reading two graphs, and showing the answer."""
