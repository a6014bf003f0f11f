"""The columns that a target was worked out from: a total, a mean, or a price times a quantity."""

from dataclasses import dataclass, replace
from itertools import combinations, product
from typing import Literal

import numpy as np

from cvcore.diagnostics.agreement import CERTAIN, by_threshold
from cvcore.diagnostics.survey import standardised

_MOST_TERMS, _MOST_AVERAGED = 30, 8
_SPARE_ROWS = 5
_ROUNDING, _NO_ERROR = 1e-3, 1e-6
"""Shares of the target's variation that a formula may leave."""


@dataclass(frozen=True)
class TargetFormula:
    terms: np.ndarray
    """The positions of the columns."""
    agreement: float
    plain: bool
    """Whether it is a total or an average, and not a sum with any weights."""
    how: Literal["sum", "product"] = "sum"


def find_formula(values: np.ndarray, y: np.ndarray) -> TargetFormula | None:
    return _exact_sum(values, y) or _product(values, y) or _sum_with_products(values, y)


def find_banded_sum(values: np.ndarray, places: np.ndarray, y: np.ndarray) -> TargetFormula | None:
    """Classes that are bands of a sum or difference of two or three of the columns at `places`."""
    if len(places) < 2 or len(y) - np.bincount(y).max() < 30:
        return None
    heaviest = places[_by_weight(values[:, places], y == y[0])[:3]]
    for terms in [*combinations(heaviest, 2), *combinations(heaviest, 3)]:
        for signs in product((1, -1), repeat=len(terms) - 1):
            total = values[:, terms] @ (1, *signs)
            known = ~np.isnan(total)
            agreement = by_threshold(total[known], y[known]) if known.mean() > 0.5 else 0
            if agreement >= CERTAIN and _crowds_the_border(total[known], y[known]):
                return TargetFormula(np.sort(terms), agreement, plain=True)
    return None


def _crowds_the_border(values: np.ndarray, y: np.ndarray) -> bool:
    """A rule cuts through the thick of the rows. Kinds that really differ thin out towards each other."""
    order = np.argsort(values)
    borders = np.flatnonzero(np.diff(y[order]))
    return bool(np.diff(values[order])[borders].min() <= max(np.diff(np.unique(values)).min(), values.std() / 8))


def _product(values: np.ndarray, y: np.ndarray) -> TargetFormula | None:
    if (y > 0).mean() < 0.5:
        return None
    values, y = values[y > 0], y[y > 0]
    # A discount or a tax rate enters a product as one minus or plus itself.
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    rates = np.flatnonzero((low >= 0) & (high < 100))
    shares = values[:, rates] / np.where(high[rates] < 1, 1, 100)
    owners = np.concatenate([np.arange(values.shape[1]), rates])
    for factors in (values, np.hstack([values, 1 - shares]), np.hstack([values, 1 + shares])):
        if found := _exact_sum(np.log(np.where(factors > 0, factors, np.nan)), np.log(y), multiples=(1, 2)):
            return replace(found, terms=np.unique(owners[found.terms]), how="product")
    return None


def _sum_with_products(values: np.ndarray, y: np.ndarray) -> TargetFormula | None:
    """Such as quantity times price, plus postage."""
    pairs = list(combinations(_by_weight(values, y)[:4], 2))
    owners = [(place,) for place in range(values.shape[1])] + pairs
    with np.errstate(over="ignore"):
        products = np.column_stack([values[:, first] * values[:, second] for first, second in pairs])
    if np.isinf(products).any() or not (found := _exact_sum(np.hstack([values, products]), y)):
        return None
    return replace(found, terms=np.unique([place for term in found.terms for place in owners[term]]), how="product")


def _by_weight(values: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Positions of the columns, those that weigh most in a least-squares fit first."""
    inputs = standardised(values)
    link = inputs.T @ standardised(y[:, None] * 1.0)[:, 0]
    tried = np.argsort(-np.abs(link))[: max(len(y) // 2, min(len(y) - _SPARE_ROWS, _MOST_TERMS))]
    gram = inputs[:, tried].T @ inputs[:, tried] + 1e-7 * len(y) * np.eye(len(tried))
    return tried[np.argsort(-np.abs(np.linalg.solve(gram, link[tried])))]


def _exact_sum(values: np.ndarray, y: np.ndarray, multiples: tuple[int, ...] = (1,)) -> TargetFormula | None:
    """Columns whose average is `y`, or their sum with `multiples` of one weight. Up to three can have any weights."""
    # A few small whole numbers add up by luck, and amounts do not.
    enough = max(len(y) / 3, 2 + _SPARE_ROWS if len(np.unique(y[:20])) > _SPARE_ROWS else 20)
    usable = np.flatnonzero((~np.isnan(values)).sum(axis=0) >= enough)
    if len(usable) < 2:
        return None
    terms: list[int] = []
    known = np.ones(len(y), bool)
    for place in usable[_by_weight(values[:, usable], y)[:_MOST_TERMS]]:
        if (complete := known & ~np.isnan(values[:, place])).sum() >= max(enough, len(terms) + 1 + _SPARE_ROWS):
            terms, known = [*terms, place], complete
    table = np.column_stack([values[:, terms], y])[known]
    scaled = standardised(table)
    links = scaled.T @ scaled / len(table)
    kept = list(range(len(terms)))
    if (least := _fit(links, kept)[1]) > _ROUNDING:
        return None
    # Drop what the fit can do without, lightest first. Of two formulas for one total, that leaves one.
    for term in kept[::-1]:
        fewer = [other for other in kept if other != term]
        if _fit(links, fewer)[1] <= max(least * (1 + 30 / (len(table) - len(terms))), 1e-10):
            kept = fewer
    weights, error = _fit(links, kept)
    weights = weights * table[:, -1].std() / table[:, kept].std(axis=0)
    sizes = np.abs(weights)
    even = np.isclose(sizes[:, None], sizes.min() * np.array(multiples), rtol=0.03, atol=0).any(axis=1).all()
    average = weights.min() > 0 and abs(weights.sum() - 1) < 0.01 and len(kept) <= _MOST_AVERAGED
    plain = bool(len(kept) > 1 and (even or average))
    if plain or (len(kept) <= 3 and error < _NO_ERROR):
        return TargetFormula(np.sort(np.array(terms)[kept]), 1 - error, plain)
    return None


def _fit(links: np.ndarray, terms: list[int]) -> tuple[np.ndarray, float]:
    """Weights and the share of variation left, from correlations in which the target comes last."""
    weights = np.linalg.lstsq(links[np.ix_(terms, terms)], links[terms, -1], rcond=1e-12)[0]
    return weights, float(1 - weights @ links[terms, -1])
