"""From columns to one label for each row, which says what must stay together."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from cvcore.diagnostics import thresholds
from cvcore.diagnostics.columns import Column
from cvcore.diagnostics.id_prefixes import as_text

NO_GROUP = "(none) {}"


def group_labels(column: Column) -> pd.Series:
    """Return the column's values, with a label of its own for each blank: rows with no id are unrelated."""
    if not column.missing:
        return column.series
    return as_text(column.series).astype("str").fillna(column.series.isna().cumsum().map(NO_GROUP.format))


def combined(columns: Sequence[Column]) -> Column:
    """Return one column that holds each row's values of all these. It is blank where the last of them is."""
    *outer, last = columns
    if not outer:
        return last
    labels = as_text(last.series).astype("str")
    for column in reversed(outer):
        labels = as_text(column.series).astype("str").fillna("") + " / " + labels
    name = " and ".join(column.name for column in columns)
    return Column(name, labels.rename(name))


def without_placeholder(column: Column) -> Column:
    """Return the column with blanks for a value such as 0 or "guest", which is written where there is no id."""
    if column.distinct < thresholds.MANY_VALUES:
        return column
    second, first = np.argsort(column.sizes)[-2:]
    value, size = column.levels[first], column.sizes[first]
    apart = column.kind == "text" or value in (column.levels.min(), column.levels.max())
    if not apart or size < thresholds.PLACEHOLDER_SHARE * column.present or size < 10 * column.sizes[second]:
        return column
    return Column(column.name, column.series.mask(column.codes == first))


def lies_within(inner: np.ndarray, outer: np.ndarray) -> bool:
    """Return whether nearly every inner code goes with a single outer one. An inner code of -1 is a blank."""
    known = inner >= 0
    pairs = pd.unique(inner[known] * (outer.max() + 2) + outer[known])
    return len(pd.unique(inner[known])) >= thresholds.ALL_BUT_SLIPS * len(pairs)


def linked(one: np.ndarray, other: np.ndarray, count: int) -> np.ndarray:
    """Return a code for each of `count` items, the same for all that these pairs join, directly or not."""
    links = sparse.coo_array((np.ones(len(one), bool), (one, other)), shape=(count, count))
    return connected_components(links, directed=False)[1]


def merged(links: pd.Series, into: pd.Series) -> pd.Series:
    """Return the groups `into`, joined where rows share one of `links`, unless that would swamp a fold."""
    own, other = pd.factorize(into)[0], pd.factorize(links)[0]
    offset = own.max() + 1
    codes = linked(own, offset + other, offset + other.max() + 1)[own]
    if codes.max() == own.max() or np.bincount(codes).max() > max(len(own) / 3, np.bincount(own).max()):
        return into
    return into.groupby(codes).transform("first")


def areas_of_whole_groups(areas: pd.Series, groups: pd.Series) -> pd.Series:
    """Return areas that split no group: joined where a group spans them, or failing that, each group's commonest."""
    codes = pd.factorize(groups)[0]
    pairs = pd.DataFrame({"group": codes, "area": merged(groups, into=areas).to_numpy()}).value_counts().reset_index()
    commonest = pairs.sort_values(["group", "count", "area"]).drop_duplicates("group", keep="last")
    return pd.Series(commonest["area"].to_numpy()[codes], areas.index, name=areas.name)
