"""BNN, PNN and SPNN (Bondesan and Welling 2021, supplement D)."""
