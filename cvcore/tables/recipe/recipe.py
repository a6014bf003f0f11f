"""The recipe of a problem: from the cells of new rows to `X`."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace

import numpy as np
import pandas as pd

from cvcore.errors import InputError
from cvcore.tables.layout.names import label_as_name
from cvcore.tables.recipe.features import Feature, feature_frame
from cvcore.tables.types.rules import Rule
from cvcore.words import counted, listed, quoted

_UNTICKED = r"(?i)\s*(no?|false|0(\.0)?|nein|non)\s*"


@dataclass(frozen=True, repr=False)
class Recipe:
    """What reading and defining decided, as data. `apply` makes `X` from any rows, with nothing guessed afresh."""

    features: tuple[Feature, ...] = ()
    """One for each column of `X`, in order."""
    tick_boxes: Mapping[str, str] = field(default_factory=dict)
    """The columns, perhaps the target among them, that hold one mark and blanks, each with its mark."""
    rules: Mapping[str, Rule] = field(default_factory=dict)
    """How each of the table's columns was read."""

    def __repr__(self) -> str:
        return f"<Recipe: {counted(len(self.features), 'feature')} from {counted(len(self.sources), 'column')}>"

    @property
    def sources(self) -> list[str]:
        """The columns that the features are made from."""
        return list(dict.fromkeys(feature.source for feature in self.features))

    def apply(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Return `X` for new rows.

        Parameters
        ----------
        rows : DataFrame
            Cells as text, or values that are already typed. Columns may be reordered, extra or capitalised otherwise.

        Returns
        -------
        DataFrame
            With the index of `rows` and the columns of `problem.X`. Cells that cannot be read are missing.
        """
        rows = self.renamed(rows)
        self.check_columns(rows)
        return feature_frame(self.read(rows[self.sources])[0], self.features)

    def with_date_order(self, order: str | Mapping[str, str] | None) -> "Recipe":
        """Return the recipe for a file that writes 03/04/2021 in this order, in all its columns or by column."""
        orders = order if isinstance(order, Mapping) else dict.fromkeys(self.rules, order)
        dates = {name: rule for name, rule in self.rules.items() if rule.kind == "date" and orders.get(name)}
        return replace(self, rules={**self.rules, **{n: replace(r, date_order=orders[n]) for n, r in dates.items()}})

    def renamed(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Return `rows` with the columns that the recipe knows under its own names for them."""
        names = matched_names(list(map(label_as_name, rows.columns)), self.rules)
        repeated = {name for name, count in Counter(names).items() if count > 1}
        if doubtful := [name for name in self.sources if name in repeated]:
            raise InputError(f"More than one column is called {listed(map(quoted, doubtful))}. Keep one of each.")
        rows = rows.set_axis(names, axis="columns")
        return rows.loc[:, ~rows.columns.duplicated()]

    def check_columns(self, rows: pd.DataFrame) -> None:
        """Raise an InputError that names the columns which the features need and `rows` lacks."""
        if absent := [name for name in self.sources if name not in rows]:
            raise InputError(
                f"The new rows lack {counted(len(absent), 'column')} that the model needs: "
                f"{listed(map(quoted, absent), 10)}. Add or rename them, or fit a model without them."
            )

    def read(self, rows: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, np.ndarray]]:
        """Return the known columns of `rows` typed, and for those with cells that cannot be read, which they are."""
        typed, unreadable = {}, {}
        for name in (name for name in rows.columns if name in self.rules):
            cells = rows[name]
            if name in self.tick_boxes:  # another export may write No for a blank
                text = cells.astype("str")
                cells = cells.mask(text.str.fullmatch(_UNTICKED) & (not re.fullmatch(_UNTICKED, self.tick_boxes[name])))
            values, failed = self.rules[name].read(cells)
            typed[name] = values.array
            if failed.any():
                unreadable[name] = failed
        return pd.DataFrame(typed, index=rows.index), unreadable

    def to_json(self) -> str:
        """Return the recipe as text, which `from_json` reads."""
        return json.dumps(asdict(self), indent=1)

    @classmethod
    def from_json(cls, text: str) -> "Recipe":
        """Return the recipe that `to_json` wrote."""
        data = json.loads(text)
        rules = {
            name: Rule(**rule | {key: tuple(rule[key]) for key in ("missing", "categories")})
            for name, rule in data["rules"].items()
        }
        return cls(tuple(Feature(**feature) for feature in data["features"]), data["tick_boxes"], rules)


def matched_names(written: list[str], known: Iterable[str]) -> list[str]:
    """Return `written`, with a known name in place of each that differs from it only in case, spaces or punctuation."""
    known, present = set(known), set(written)
    keys = Counter(name_key(name) for name in known - present)
    near = {name_key(name): name for name in known - present if keys[name_key(name)] == 1}
    return [name if name in known else near.get(name_key(name), name) for name in written]


def name_key(name: str) -> str:
    """Return what the spellings of one column name have in common."""
    return re.sub(r"[\s_.\-]+", "", unicodedata.normalize("NFKC", name).casefold())
