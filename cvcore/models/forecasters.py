"""Estimators for forecasts, which scikit-learn lacks.

Exported scripts and downloaded models carry this code, so it imports nothing from cvcore.
"""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, RegressorMixin, clone


class LastValue(RegressorMixin, BaseEstimator):
    """Repeats each series' latest value or, given a `season`, its latest at the same point of the season.

    `time` names a column of numbers, without which the rows count as in order. `series` names the columns that tell
    series apart. A season is `season` times `step` long. Where X lacks these columns, `rows` has them under the same
    index. Rows that share a time are averaged, and a new series gets the average of all series' latest values.
    """

    def __init__(
        self, time: str | None = None, series: Any = (), season: int = 1, step: float = 1.0, rows: Any = None
    ) -> None:
        self.time, self.series, self.season, self.step, self.rows = time, series, season, step, rows

    def fit(self, X: pd.DataFrame, y: Any) -> "LastValue":
        times, names = self._keys(X)
        dated = ~np.isnan(times)
        series, self.names_ = names[dated].factorize(use_na_sentinel=False)
        times, values, count = times[dated], np.asarray(y, dtype=float)[dated], len(self.names_)
        self.origin_ = times.max()
        self.last_ = self._latest(series, count, times, values)
        self.by_place_ = self._latest(series * self.season + self._places(times), count * self.season, times, values)
        return self

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        times, names = self._keys(X)
        series = self.names_.get_indexer(names)
        values = self.by_place_[series * self.season + self._places(times)]
        values = np.where(np.isnan(values) | np.isnan(times), self.last_[series], values)
        return np.where(series < 0, self.last_.mean(), values)

    def _keys(self, X: pd.DataFrame) -> tuple[np.ndarray, pd.Index]:
        keys = X if self.rows is None else self.rows.loc[X.index]
        times = np.arange(len(X), dtype=float) if self.time is None else keys[self.time].to_numpy(dtype=float)
        columns = [keys[name] for name in self.series] or [np.zeros(len(X), dtype=int)]
        return times, pd.MultiIndex.from_arrays(columns) if len(columns) > 1 else pd.Index(columns[0])

    def _places(self, times: np.ndarray) -> np.ndarray:
        return np.nan_to_num((times - self.origin_) / self.step).round().astype(int) % self.season

    @staticmethod
    def _latest(cells: np.ndarray, count: int, times: np.ndarray, values: np.ndarray) -> np.ndarray:
        """Return each cell's average value at its latest time, or NaN if it has no rows."""
        latest = np.full(count, -np.inf)
        np.maximum.at(latest, cells, times)
        last = times == latest[cells]
        sizes = np.bincount(cells[last], minlength=count)
        return np.bincount(cells[last], values[last], count) / np.where(sizes, sizes, np.nan)


class WithTrend(RegressorMixin, BaseEstimator):
    """Fits `regressor` to what a straight trend in column number `time` leaves, and adds the trend back.

    Trees and neighbours cannot answer beyond the values that they have seen. A trend that has ended must not be
    carried on, so the slope is the gentler of the whole period's and its later half's, and zero if they disagree.
    """

    def __init__(self, regressor: Any, time: int) -> None:
        self.regressor, self.time = regressor, time

    def fit(self, X: Any, y: Any) -> "WithTrend":
        times, y = self._times(X), np.asarray(y, dtype=float)
        self.middle_ = np.nanmedian(times)
        slopes = [self._slope(times[rows], y[rows]) for rows in (~np.isnan(times), times >= self.middle_)]
        self.slope_ = np.median([0, *slopes])
        self.regressor_ = clone(self.regressor).fit(X, y - self._trend(times))
        return self

    def predict(self, X: Any) -> np.ndarray:
        return self.regressor_.predict(X) + self._trend(self._times(X))

    def _times(self, X: Any) -> np.ndarray:
        column = X.iloc[:, self.time] if isinstance(X, pd.DataFrame) else X[:, [self.time]]
        return np.array(column.toarray() if hasattr(column, "toarray") else column, dtype=float).ravel()

    def _trend(self, times: np.ndarray) -> np.ndarray:
        return self.slope_ * np.nan_to_num(times - self.middle_)

    @staticmethod
    def _slope(times: np.ndarray, y: np.ndarray) -> float:
        apart = times - times.mean()
        return float((apart * y).sum() / (apart**2).sum()) if np.ptp(times) else 0.0
