"""Readers for the spellings of the UCR time series archive."""
