"""A typed table, with a record of how it was read."""

from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True, eq=False)
class Table:
    frame: pd.DataFrame
    """Unique column names and index. Columns hold numbers, booleans, dates or text (dtype `str`)."""
    name: str
    digest: str
    """SHA-256 of the file's bytes, or of a DataFrame's contents."""
    key: str
    """Differs whenever `frame` does: the digest together with the reading options."""
    notes: tuple[str, ...] = ()
    has_header: bool = True
    """False when the file names no columns, and they are called "Column 1", "Column 2" and so on."""

    def pandas_recipe(self) -> tuple[str, dict[str, object]] | None:
        """The name of a pandas reader and the keywords that make it give exactly `frame`, if there are any."""
        return None
