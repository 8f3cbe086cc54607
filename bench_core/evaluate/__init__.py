"""What runs inside a guarded process: building a dataset, and scoring and timing a classifier."""
