"""The recipe of a problem: from the cells of new rows to `X`."""

from dataclasses import dataclass

from cvcore.tables.recipe.features import Feature


@dataclass(frozen=True)
class Recipe:
    features: tuple[Feature, ...] = ()
    """One for each column of `X`, in order."""
    tick_boxes: tuple[str, ...] = ()
    """The columns, perhaps the target among them, that hold one mark and blanks."""
