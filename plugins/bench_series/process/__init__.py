"""The Gaussian process that turns an irregular series into a distribution on the grid."""
