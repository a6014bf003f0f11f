"""What is read from stored predictions, with no further fit."""
