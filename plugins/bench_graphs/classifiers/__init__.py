"""Classifiers of graphs and of pairs of graphs."""
