"""Cells to typed columns: numbers, dates, truth values and labels."""
