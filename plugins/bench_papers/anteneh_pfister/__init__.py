"""Anteneh and Pfister, arXiv:2301.01232: graph kernels from the clicks of a Gaussian boson sampler."""
