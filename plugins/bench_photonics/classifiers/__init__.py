"""Classifiers that decide from photon patterns."""
