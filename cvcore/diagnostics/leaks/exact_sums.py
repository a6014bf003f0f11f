"""A weighted sum of a few columns that equals a number to within rounding, on all rows but a few."""

from dataclasses import dataclass

import numpy as np

from cvcore.diagnostics import thresholds
from cvcore.diagnostics.matrices import standardised


@dataclass(frozen=True, eq=False)
class ExactSum:
    terms: np.ndarray
    """The positions of the columns."""
    weights: np.ndarray
    agreement: float
    """The share of the variation that it accounts for, or of the rows where some are exceptions."""
    plain: bool
    """Whether its weights are those of a total or an average."""


def exact_sum(
    values: np.ndarray, rounding: np.ndarray, y: np.ndarray, y_rounding: float, multiples: tuple[int, ...]
) -> ExactSum | None:
    """Return the fewest columns of `values` that give `y`, leaving no more than the variance of their rounding.

    A total's weights are `multiples` of one weight.
    """
    terms, table = _complete_rows(values, y)
    if len(terms) < 2:
        return None
    regular = _without_exceptions(table)
    scaled = standardised(regular)
    links = scaled.T @ scaled / len(regular)
    kept = list(range(len(terms)))
    if (least := _fit(links, kept)[1]) > thresholds.ROUGHEST_SUM:
        return None
    # Drop what the fit can do without, lightest first. Of two formulas for one total, that leaves one.
    for term in kept[::-1]:
        fewer = [other for other in kept if other != term]
        if _fit(links, fewer)[1] <= max(least * (1 + thresholds.MOST_TERMS / (len(regular) - len(terms))), 1e-10):
            kept = fewer
    weights, error = _fit(links, kept)
    with np.errstate(over="ignore", invalid="ignore", divide="ignore"):
        weights = weights * regular[:, -1].std() / regular[:, kept].std(axis=0)
        explained = (weights**2 @ rounding[terms[kept]] + y_rounding) / regular[:, -1].var()
    if len(kept) < 2 or not np.isfinite(explained) or not is_rounding(error, explained):
        return None
    plain = _is_plain(weights, multiples)
    if not plain and error > thresholds.NO_ERROR and (weights > 0).sum() > 1:
        return None
    if not plain and error > thresholds.CONVERSION_ERROR:
        return None
    return ExactSum(terms[kept], weights, min(1 - error, len(regular) / len(table)), plain)


def is_rounding(error: float, rounding: float) -> bool:
    """Return whether the share of variation that a fit leaves is no more than rounding explains."""
    return error <= min(thresholds.ROUGHEST_SUM, max(thresholds.ROUNDING_SLACK * rounding, thresholds.NO_ERROR))


def rounding_variance(values: np.ndarray) -> float:
    """Return the most variance that rounding can have added. A column with few values is taken as exact."""
    gaps = np.diff(np.unique(values[~np.isnan(values)]))
    return float(min(gaps.min(), 1e100) ** 2 / 12) if len(gaps) >= thresholds.FEW_VALUES else 0


def logarithms(values: np.ndarray) -> np.ndarray:
    """Return the logarithms, blank where there is none. They turn a product into a sum."""
    return np.log(np.where(values > 0, values, np.nan))


def by_weight(values: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return the columns' positions, those that weigh most in a least-squares fit first."""
    inputs = standardised(values)
    link = inputs.T @ standardised(y[:, None])[:, 0]
    tried = np.argsort(-np.abs(link))[: max(len(y) // 2, min(len(y) - thresholds.SPARE_ROWS, thresholds.MOST_TERMS))]
    gram = inputs[:, tried].T @ inputs[:, tried] + 1e-7 * len(y) * np.eye(len(tried))
    return tried[np.argsort(-np.abs(np.linalg.solve(gram, link[tried])))]


def _complete_rows(values: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the weightiest columns that leave enough rows without blanks, and those rows, with `y` last."""
    known = ~np.isnan(y)
    # A few small whole numbers add up by chance, and amounts do not.
    varied = len(np.unique(y[known][:20])) > thresholds.FEW_VALUES
    enough = max(thresholds.FILLED_SHARE * len(y), 2 + thresholds.SPARE_ROWS if varied else 20)
    usable = np.flatnonzero((~np.isnan(values)).sum(axis=0) >= enough)
    terms: list[int] = []
    for place in usable[by_weight(values[:, usable], y)[: thresholds.MOST_TERMS]] if len(usable) else ():
        complete = known & ~np.isnan(values[:, place])
        if complete.sum() >= max(enough, len(terms) + 1 + thresholds.SPARE_ROWS):
            terms, known = [*terms, place], complete
    return np.array(terms), np.column_stack([values[:, terms], y])[known]


def _without_exceptions(table: np.ndarray) -> np.ndarray:
    """Return the rows without the few that least squares fits far worse than the rest, if there are such."""
    if len(table) < thresholds.ORDER_ROWS:
        return table
    scaled = np.column_stack([np.ones(len(table)), standardised(table)])
    regular = np.ones(len(table), bool)
    for _ in range(3):
        links = scaled[regular].T @ scaled[regular]
        errors = np.abs(scaled[:, -1] - scaled[:, :-1] @ _fit(links, list(range(table.shape[1])))[0])
        usual = np.quantile(errors, 1 - thresholds.EXCEPTIONS)
        if errors.max() <= thresholds.SCATTER * usual + 1e-6:
            return table
        regular = errors <= usual
    regular = errors <= thresholds.SCATTER * usual + 1e-6
    return table[regular]


def _is_plain(weights: np.ndarray, multiples: tuple[int, ...]) -> bool:
    """Return whether the target totals or averages the terms, or one of them does so with the target."""
    sizes = np.abs(weights)
    even = np.isclose(sizes[:, None], sizes.min() * np.array(multiples), rtol=thresholds.WEIGHT_SLACK).any(axis=1).all()
    averages = (
        np.isclose(weights.sum(), 1, atol=thresholds.WEIGHT_SLACK / 3) and len(weights) <= thresholds.MOST_AVERAGED
    )
    subtracted = weights[weights < 0]
    of_target = len(subtracted) == len(weights) - 1 and np.allclose(subtracted, -1, atol=thresholds.WEIGHT_SLACK)
    return bool(even or (averages and weights.min() > 0) or (of_target and weights.max() > 1))


def _fit(links: np.ndarray, terms: list[int]) -> tuple[np.ndarray, float]:
    """Return weights and the share of variation left, from correlations in which the target comes last."""
    weights = np.linalg.lstsq(links[np.ix_(terms, terms)], links[terms, -1], rcond=1e-12)[0]
    return weights, float(1 - weights @ links[terms, -1])
