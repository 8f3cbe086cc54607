"""The report sections on series."""
