"""The papers that we recompute: each one's published forms, figures and claims."""
