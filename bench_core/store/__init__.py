"""The results folder, and the study that is read back from it."""
