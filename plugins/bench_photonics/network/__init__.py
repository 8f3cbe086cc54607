"""The optical form of a semi-classical network."""
