"""Datasets of parent and child graphs, and features that compare the two."""
