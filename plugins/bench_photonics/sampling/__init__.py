"""Gaussian boson sampling from graphs."""
