"""Feature maps. Each describes a batch of graphs, and so serves single graphs and pairs alike."""
