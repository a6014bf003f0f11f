"""A search space in people's terms: its labels, typed values, and which settings are simpler."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from typing import Any

from cvcore.errors import InputError
from cvcore.models import Family, Tunable
from cvcore.models.family import CLASS_WEIGHT
from cvcore.settings import written
from cvcore.words import listed, quoted

THOUSANDS = r"[1-9]\d{0,2}(,\d{3})+"
"""As `written` has them. Any other comma may be a decimal one, and is refused."""


def label_of(family: Family, name: str) -> str:
    return family.settings[name].label if name in family.settings else name.replace("_", " ").capitalize()


def full_label(family: Family, name: str) -> str:
    """Return the plain label with the parameter's name beside it, for a control or an axis."""
    return family.settings[name].label_with(name) if name in family.settings else label_of(family, name)


def described(model: Tunable, names: Iterable[str]) -> str:
    """Return the named settings in words: 'depth = 3 and trees = 50'."""
    settings = {"class_weight": CLASS_WEIGHT, **model.family.settings}
    unset = {name: each.unset.lower() for name, each in settings.items()}
    return listed(
        f"{label_of(model.family, name).lower()} = {written(model.setting(name), unset.get(name, 'none'))}"
        for name in names
    )


def simplest_first(family: Family, name: str, values: Iterable[Any]) -> list[Any]:
    """Return the values from simplest to most flexible: numbers in the catalogue's direction, others as given."""
    values, usual = list(values), family.search.get(name)
    if not usual or not all(value is None or isinstance(value, Real) for value in values):
        return values
    return sorted(values, key=_size, reverse=_size(usual[0]) > _size(usual[-1]))


def _size(value: Any) -> float:
    return math.inf if value is None else value


def flexibility(model: Tunable, grid: Mapping[str, Sequence[Any]]) -> float:
    """Return a number that is 0 for the simplest setting of a grid, and higher for more flexible ones."""
    return sum(
        simplest_first(model.family, name, values).index(model.setting(name)) / len(values)
        for name, values in grid.items()
    )


def typed_values(family: Family, name: str, texts: Iterable[object]) -> list[Any]:
    """Return what a person typed as values for a searched parameter, simplest first. Raises InputError if unfit."""
    usual, label = family.search[name], label_of(family, name)
    whole = isinstance(usual[0], int)
    values: list[Any] = []
    for text in map(str, texts):
        if None in usual and text.strip().lower() in (written(None), "none"):
            values.append(None)
            continue
        try:
            value = float(text.replace(",", "") if whole and re.fullmatch(THOUSANDS, text.strip()) else text)
        except ValueError:
            value = math.nan
        if not 0 < value < 1e9 or (whole and not value.is_integer()):
            wanted = "whole numbers above 0, such as 7" if whole else "numbers above 0, such as 0.5 (with a point)"
            raise InputError(f"{label} cannot be {quoted(text)}. Give {wanted}, one at a time.")
        values.append(int(value) if whole else value)
    return simplest_first(family, name, dict.fromkeys(values))
