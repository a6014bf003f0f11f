"""Telling free text, which a model can read, from names and addresses, which only tell rows apart."""

import re

import pandas as pd

SAMPLE_ROWS = 500
FEWEST_TEXTS = 50
"""With no more different values than this, wording that recurs is a category: "Strongly agree with it"."""
FEWEST_WORDS, LONGEST_NAME = 3, 7
_WORD = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff]{1,2}|[^\W\d_]+")
"""Thai, Japanese and Chinese have no spaces, and about two characters to a word."""
_NAMING = re.compile(r"name|address|street|e-?mail|url|path", re.IGNORECASE)


def is_prose(column: pd.Series) -> bool:
    """Return whether a column of strings holds sentences: many words, or a few that are mostly not capitalised."""
    cells = column.iloc[:: max(1, len(column) // SAMPLE_ROWS)].dropna()
    if cells.nunique() <= min(FEWEST_TEXTS, max(2, len(cells) / 2)):
        return False
    # Letters inside a code, a link or a file name are not words.
    spaced = [cell[:1000] for cell in cells if " " in cell or not cell.isascii()]
    words = [word for cell in spaced for word in _WORD.findall(cell)]
    length = len(words) / len(cells)
    if length < FEWEST_WORDS or (_NAMING.search(str(column.name)) and length < 2 * LONGEST_NAME):
        return False
    return length >= LONGEST_NAME or sum(not word[0].isupper() for word in words) > len(words) / 2
