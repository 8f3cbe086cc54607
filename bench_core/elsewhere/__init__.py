"""Work done elsewhere, which joins a study by id."""
