"""Which rows of a grid are the header, and which are data."""
