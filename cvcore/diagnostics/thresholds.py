"""Every threshold that detection uses, each with its reason."""

# The sample

SAMPLE_ROWS = 20_000
"""Enough rows to see a share of 1% of the variation, and few enough to measure in a blink."""

# Rows that know each other

# Series through time

PANEL_TIMES = 8
"""An entity seen at fewer times leaves too little history to learn its level and then test several periods."""
UNNAMED_PANEL_TIMES = 24
"""A bare id may number people. Few studies see them this often, and two years of monthly figures do."""
PANEL_PRESENCE = 0.5
"""The share of all times at which the typical entity is seen. With less, entities come and go, so new ones matter."""
SERIES_ROWS_PER_TIME = 1.5
"""With fewer rows to a time, there is one series in which some times happen to repeat."""
SERIES_CLASHES = 0.01
"""The share of rows that may repeat a series and a time, as a row entered twice does."""
SERIES_TURNOVER = 1.5
"""The most series, per row at the busiest time. A column with more values tells rows apart only by chance."""

# Columns that know the answer
