"""How large a table may be. Each limit is checked before the memory is spent."""

from cvcore.errors import InputError

MEGABYTE = 2**20
MAX_BYTES = 200 * MEGABYTE
MAX_UNPACKED_BYTES = 1000 * MEGABYTE
"""For the insides of workbooks and Parquet files, which take more room than the same table as text."""
MAX_ROWS = 2_000_000
MAX_COLUMNS = 20_000
MAX_CELLS = 100_000_000
MAX_SHEET_CELLS = 20_000_000
SPARE_ROWS = 1_000
"""Allowed on top of MAX_ROWS until titles, footers and empty rows have been told from data."""


def check_bytes(size: int, limit: int, what: str = "The file") -> None:
    if size > limit:
        raise InputError(
            f"{what} is larger than the limit of {limit // MEGABYTE:,} MB. Save a sample of its rows, or fewer columns."
        )


def most_rows(columns: int) -> int:
    return min(MAX_ROWS + SPARE_ROWS, MAX_CELLS // columns)


def check_shape(rows: int, columns: int, spare_rows: int = SPARE_ROWS) -> None:
    if rows > MAX_ROWS + spare_rows:
        raise InputError(f"The table has more than the limit of {MAX_ROWS:,} rows. Save a sample of its rows.")
    if columns > MAX_COLUMNS:
        raise InputError(f"The table has more than the limit of {MAX_COLUMNS:,} columns. Save fewer columns.")
    if rows * columns > MAX_CELLS:
        raise InputError(
            f"The table has more than the limit of {MAX_CELLS:,} cells. Save a sample of its rows, or fewer columns."
        )
