"""Newton's method for many penalised logistic regressions on one matrix, which differ in row weights and penalty.

Arrays run over (score, fit, feature or row). Two classes have one score; more have one each. Steps come from conjugate
gradients, so all fits advance through the same two matrix products, and one Hessian preconditions them all. A few small
fits are solved directly instead.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from cvcore.engine.shortcuts.shortcut import softmax
from cvcore.runtime.jobs import checkpoint

MOST_STEPS = 60
MOST_INNER_STEPS = 200
MOST_HALVINGS = 30
SAFE_REACH = 1.0
"""A Newton step that moves no score further than this is sure to lower the loss."""
MOST_PAIRS = 1_000_000
MOST_OWN_HESSIANS = 64
"""Up to so many rows times features squared, and so many two-class fits, a Hessian for each is quicker."""
NEGLIGIBLE = 0.1
"""A row whose curvature is under this share of the average may be left out of the preconditioner."""
MOST_FACTORED = 600
"""With more features than this, a Hessian costs more than the products that it saves."""


def chances(scores: np.ndarray) -> np.ndarray:
    if len(scores) > 1:
        return softmax(scores)
    powers = np.negative(scores)
    np.exp(powers, out=powers)
    powers += 1
    return np.reciprocal(powers, out=powers)


def _dot(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Per fit, as a column."""
    by_score = np.vecdot(left, right)
    return (by_score[0] if len(by_score) == 1 else by_score.sum(axis=0))[:, None]


@dataclass(eq=False)
class Newton:
    features: np.ndarray
    """One row per feature; the last is all ones."""
    targets: np.ndarray
    """Per score and row, whether the row is of that class."""
    sample: np.ndarray | slice
    """The rows that the preconditioner is made from."""
    sample_weights: np.ndarray | float
    inverse: np.ndarray | None = None
    diagonal: np.ndarray | None = None
    """Stands in for `inverse` where that would be too large."""
    effort: float = np.inf
    """Products taken since `inverse` was made."""

    def minimise(
        self, start: np.ndarray, weights: np.ndarray, penalties: np.ndarray, tolerance: float
    ) -> tuple[np.ndarray, np.ndarray]:
        """The coefficients, and per fit whether its scores are within about `tolerance` of the minimum's.

        All fits may have the same start.
        """
        copies = len(weights) // start.shape[1]
        coefficients, scores = np.repeat(start, copies, axis=1), np.repeat(self._scores(start), copies, axis=1)
        found, settled, active = coefficients.copy(), np.zeros(len(weights), dtype=bool), np.arange(len(weights))
        for _ in range(MOST_STEPS):
            step, descent, slack = self._step(coefficients, scores, weights, penalties)
            change = self._scores(step)
            reach = np.maximum(change.max(axis=(0, 2)), -change.min(axis=(0, 2))) * min(len(step), 2)
            if (reach > SAFE_REACH).any():
                slope = partial(self._slope, coefficients, step, scores, change, weights, penalties)
                lengths = _lengths(slope, descent, reach[:, None])
                step *= lengths
                change *= lengths
                del slope
            coefficients += step
            scores += change
            del change
            found[:, active] = coefficients
            settled[active] = done = reach * (slack + reach) < tolerance
            going = ~done & np.isfinite(reach)
            if not going.any():
                break
            if not going.all():
                active, weights, penalties = active[going], weights[going], penalties[going]
                coefficients, scores = coefficients[:, going], scores[:, going]
        return found, settled

    def _scores(self, coefficients: np.ndarray) -> np.ndarray:
        checkpoint()
        return (coefficients.reshape(-1, len(self.features)) @ self.features).reshape(*coefficients.shape[:2], -1)

    def _gathered(self, by_row: np.ndarray) -> np.ndarray:
        return (by_row.reshape(-1, by_row.shape[2]) @ self.features.T).reshape(*by_row.shape[:2], -1)

    def _step(
        self, coefficients: np.ndarray, scores: np.ndarray, weights: np.ndarray, penalties: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The Newton step, how fast the loss falls along it, and the share of it that may be wrong."""
        chance = chances(scores)
        errors = self.targets[:, None] - chance
        errors *= weights
        downhill = self._gathered(errors) - penalties * coefficients
        residual = downhill = downhill if len(downhill) == 1 else downhill - downhill.mean(axis=0)
        curvature = np.multiply(chance, weights, out=errors)
        binary = len(chance) == 1
        if binary:
            curvature *= np.subtract(1, chance, out=chance)
            if self.features.size * len(self.features) < MOST_PAIRS and len(weights) <= MOST_OWN_HESSIANS:
                step = np.linalg.solve(self._hessians(curvature[0], penalties), downhill[0, ..., None])[None, ..., 0]
                return step, _dot(step, downhill), np.full(len(weights), 1e-6)
        if len(self.features) > min(MOST_FACTORED, weights.shape[1]):
            self.diagonal = _diagonal(curvature, penalties)
        elif self.effort > len(self.features):  # the old preconditioner has now cost as much as a new one
            self._precondition(curvature if binary else curvature * (1 - chance), penalties)
        step, direction = np.zeros_like(residual), self._preconditioned(residual)
        size = first = _dot(residual, direction)
        goal = first * np.clip(first, 1e-8, 0.03) + 1e-28
        for _ in range(MOST_INNER_STEPS):
            bent = self._scores(direction)
            if not binary:
                bent -= np.einsum("kfn,kfn->fn", chance, bent)
            bent *= curvature
            bent = self._gathered(bent) + penalties * direction
            length = size / (_dot(direction, bent) + 1e-300)
            step += length * direction
            residual = residual - length * bent
            improved = self._preconditioned(residual)
            size, previous = _dot(residual, improved), size
            self.effort += len(weights) + 2
            if not (size > goal).any():
                break
            direction = improved + size / (previous + 1e-300) * direction
        return step, _dot(step, downhill), np.sqrt(np.maximum(size, goal) / (first + 1e-28))[:, 0]

    @cached_property
    def _pairs(self) -> tuple[np.ndarray, np.ndarray]:
        """The product of each two features, and where each cell of a Hessian finds its own."""
        first, second = np.triu_indices(len(self.features))
        places = np.empty((len(self.features),) * 2, dtype=np.intp)
        places[first, second] = places[second, first] = np.arange(len(first))
        products = np.concatenate([self.features[i:] * row for i, row in enumerate(self.features)])
        return products.T, places

    def _hessians(self, curvature: np.ndarray, penalties: np.ndarray) -> np.ndarray:
        products, places = self._pairs
        sums = curvature @ products
        sums[:, np.diag(places)] += penalties + 1e-12
        return sums.take(places, axis=1)

    def _precondition(self, curvature: np.ndarray, penalties: np.ndarray) -> None:
        rows = self.features[:, self.sample]
        average = np.nan_to_num(curvature[..., self.sample].mean(axis=1)) * self.sample_weights
        diagonal = np.diag(penalties.mean(axis=0) + 1e-10)
        self.inverse = np.linalg.inv([_rough_hessian(rows, of_score) + diagonal for of_score in average])
        self.effort = 0

    def _preconditioned(self, residual: np.ndarray) -> np.ndarray:
        improved = residual @ self.inverse if self.diagonal is None else residual / self.diagonal
        # Adding one vector to every class changes no probability, and at the minimum the classes sum to zero.
        return improved if len(improved) == 1 else improved - improved.sum(axis=0) / len(improved)

    def _slope(
        self,
        coefficients: np.ndarray,
        step: np.ndarray,
        scores: np.ndarray,
        change: np.ndarray,
        weights: np.ndarray,
        penalties: np.ndarray,
        lengths: np.ndarray,
    ) -> np.ndarray:
        """Of the loss, this far along each step."""
        checkpoint()
        errors = chances(scores + lengths * change)
        errors -= self.targets[:, None]
        errors *= weights
        return _dot(errors, change) + _dot(penalties * (coefficients + lengths * step), step)


def _rough_hessian(features: np.ndarray, curvature: np.ndarray) -> np.ndarray:
    """Return one score's Hessian from the rows that matter to it. Among many classes, those are few."""
    if (kept := curvature > NEGLIGIBLE * curvature.mean()).mean() < 0.5:
        features, curvature = features.compress(kept, axis=1), curvature[kept]
    scaled = features * np.sqrt(curvature)
    return scaled @ scaled.T


def _diagonal(curvature: np.ndarray, penalties: np.ndarray) -> np.ndarray:
    """In proportion to the penalties, so that steps stay among the few directions that the rows span."""
    usual = penalties[:, :-1].mean(axis=1, keepdims=True)
    return np.hstack([penalties[:, :-1], usual]) * (1 + curvature.sum(axis=2).mean(axis=0)[:, None] / usual)


def _lengths(slope: Callable[[np.ndarray], np.ndarray], descent: np.ndarray, reach: np.ndarray) -> np.ndarray:
    """Each step, halved for as long as it ends steeply uphill."""
    lengths = np.ones_like(descent)
    for _ in range(MOST_HALVINGS):
        if not (overshot := (slope(lengths) > descent / 2) & (lengths * reach > SAFE_REACH)).any():
            break
        lengths[overshot] /= 2
    return lengths
