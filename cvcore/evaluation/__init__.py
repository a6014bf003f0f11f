"""Split, fit, predict, and hand back a result."""
