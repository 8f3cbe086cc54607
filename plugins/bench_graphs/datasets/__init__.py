"""Datasets of single graphs."""
