"""A file's bytes to a grid of cells, with one module for each format."""
