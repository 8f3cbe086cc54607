"""Benchmarks that asv tracks across commits. The side-by-side timings in peers/ are run by `make bench`."""
