"""Sureka and Guha, Gaussian Boson Sampling to Accelerate NP-Complete Vertex-Minor Graph Classification."""
