"""What turns feature vectors into decisions."""
