"""Every threshold that detection uses, each with its reason."""

# The sample

SAMPLE_ROWS = 20_000
"""Enough rows to see a share of 1% of the variation, and few enough to measure in a blink."""

# Rows that know each other

# Columns that know the answer
