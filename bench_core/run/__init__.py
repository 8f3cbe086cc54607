"""A run from end to end, which drives all the other stages."""
