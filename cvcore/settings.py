"""An adjustable value of a technique or model. Pages draw their controls from these."""

from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np

from cvcore.errors import InputError


def written(value: Any, unset: str = "no limit") -> str:
    """A setting's value, for people."""
    if value is None:
        return unset
    if type(value) is int:
        return f"{value:,}"
    return f"{value:g}" if isinstance(value, float) else str(value)


@dataclass(frozen=True)
class Setting:
    label: str
    default: Any
    help: str = ""
    choices: tuple[Any, ...] = ()
    """The values on offer. Without them the setting is a switch, or a number from `low` to `high`.

    A number whose default is None is a whole one, and may be left unset."""
    low: float = 0
    high: float = 0
    unset: str = "No limit"
    """How the choice None is written."""

    def written(self, value: Any) -> str:
        return written(value, self.unset)

    def label_with(self, name: str) -> str:
        """Return the plain label with the parameter's name beside it: 'Flexibility (C)'."""
        return self.label if name == self.label.lower() else f"{self.label} ({name})"

    def allows(self, value: object) -> bool:
        if self.choices:
            return value in self.choices
        if isinstance(self.default, bool):
            return isinstance(value, bool | np.bool_)
        if value is None:
            return self.default is None
        wanted = Real if isinstance(self.default, float) else Integral
        return isinstance(value, wanted) and self.low <= float(value) <= self.high

    def check(self, name: str, value: object) -> None:
        if self.allows(value):
            return
        if self.choices or isinstance(self.default, bool):
            remedy = f"one of {', '.join(map(repr, self.choices or (True, False)))}"
        else:
            remedy = f"a {'' if isinstance(self.default, float) else 'whole '}number from {self.low:,} to {self.high:,}"
        raise InputError(f"{self.label_with(name)} cannot be {value!r}. Give {remedy}.")
