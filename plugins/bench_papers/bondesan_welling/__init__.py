"""Bondesan and Welling, The Hintons in your Neural Network."""
