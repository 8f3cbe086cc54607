"""Report sections on the sampler as a device."""
