"""Lengths of time as programs and people write them: 3 days 07:59:48, 1h 30m, 45 min and PT1H30M."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cvcore.tables.types.cells import as_mask

_SECONDS_IN = {"weeks": 604_800, "days": 86_400, "hours": 3600, "minutes": 60, "seconds": 1, "milliseconds": 0.001}
_WORDS = {
    "weeks": "weeks?|wks?|w",
    "days": r"days?|day\(s\)|d",
    "hours": "hours?|hrs?|h",
    "minutes": "minutes?|mins?|m",
    "seconds": "seconds?|secs?|s",
    "milliseconds": "ms",
}
_AMOUNT = r"\d+(?:[.,]\d+)?"
_PART = {unit: rf"(?:(?P<{unit}>{_AMOUNT}) ?(?:{words})\.?,? ?(?:and )?)?" for unit, words in _WORDS.items()}
_CLOCK = rf"(?P<hours>\d+):(?P<minutes>[0-5]\d)(?::(?P<seconds>{_AMOUNT}))?"
_SPELLINGS = (
    # As Python and pandas print them, -1 days +23:00:00 is an hour below zero.
    rf"(?:(?P<days>-?\d+) ?(?:{_WORDS['days']}),? \+?){_CLOCK}",
    rf"(?P<minus>-?)(?:(?P<days>\d+)\.)?{_CLOCK}",
    rf"(?P<minus>-?){''.join(_PART.values())}",
    r"(?P<hours>\d+) ?h ?(?P<minutes>[0-5]\d)",
    rf"(?P<minus>-?)p{_PART['weeks']}{_PART['days']}(?:t{_PART['hours']}{_PART['minutes']}{_PART['seconds']})?",
)
_UNIT = re.compile(rf"(?<=\d) ?({'|'.join(_WORDS.values())})(?![a-z])")
_MOST_AS_CATEGORIES = 10


def seconds_of(cells: pa.Array) -> np.ndarray:
    """Return each cell's length of time in seconds, or NaN."""
    seconds, lowered = np.full(len(cells), np.nan), pc.utf8_lower(cells)
    unread = np.flatnonzero(as_mask(pc.match_substring_regex(cells, r"\d")))
    for spelling in _SPELLINGS:
        found = pc.extract_regex(lowered.take(unread), f"^{spelling}$")
        matched = as_mask(found.is_valid())
        parts = dict(zip(found.type.names, found.filter(matched).flatten(), strict=True))
        total = sum(_amounts(parts[unit]) * size for unit, size in _SECONDS_IN.items() if unit in parts)
        sign = np.where(as_mask(pc.equal(parts["minus"], "-")), -1, 1) if "minus" in parts else 1
        seconds[unread[matched]], unread = sign * total, unread[~matched]
    return seconds


def _amounts(part: pa.Array) -> np.ndarray:
    return pc.replace_substring(pc.if_else(pc.equal(part, ""), "0", part), ",", ".").cast(pa.float64()).to_numpy()


def might_be_durations(sample: list[str]) -> bool:
    """Return whether these distinct cells name units of time, other than as seats (12D) or a few terms (30 days) do."""
    units = [_UNIT.findall(cell.lower()) for cell in sample]
    compound = any(
        len(found) > 1 or (found and re.search(r"^PT?\d|:|h\d\d$", cell))
        for cell, found in zip(sample, units, strict=True)
    )
    spelled_out = any(len(unit) > 1 or unit == "h" for found in units for unit in found)
    return compound or (spelled_out and len(sample) > _MOST_AS_CATEGORIES)
