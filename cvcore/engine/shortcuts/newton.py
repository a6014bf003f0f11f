"""Newton's method for many penalised logistic regressions on one matrix, which differ in row weights and penalty.

Arrays run over (score, fit, feature or row). Two classes have one score; more have one each. Steps come from conjugate
gradients, so all fits advance through the same two matrix products, and one Hessian preconditions them all.
"""

from dataclasses import dataclass

import numpy as np

from cvcore.engine.jobs import checkpoint
from cvcore.engine.shortcuts.shortcut import softmax

MOST_STEPS = 60
MOST_INNER_STEPS = 200
MOST_HALVINGS = 30
SAFE_REACH = 1.5
"""A Newton step that moves no score further than this is sure to lower the loss (Bach's self-concordance bound)."""


def chances(scores: np.ndarray) -> np.ndarray:
    if len(scores) > 1:
        return softmax(scores)
    powers = np.negative(scores)
    np.exp(powers, out=powers)
    powers += 1
    return np.reciprocal(powers, out=powers)


def _dot(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return np.einsum("kfp,kfp->f", left, right)[:, None]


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
    effort: float = np.inf
    """Products taken since `inverse` was made."""

    def minimise(
        self, start: np.ndarray, weights: np.ndarray, penalties: np.ndarray, tolerance: float
    ) -> tuple[np.ndarray, np.ndarray]:
        """The coefficients, and per fit whether its scores are within about `tolerance` of the minimum's."""
        found, settled = start.copy(), np.zeros(len(weights), dtype=bool)
        active, coefficients, scores = np.arange(len(weights)), start.copy(), self._scores(start)
        for _ in range(MOST_STEPS):
            step, slack = self._step(coefficients, scores, weights, penalties)
            change = self._scores(step)
            reach = np.maximum(change.max(axis=(0, 2)), -change.min(axis=(0, 2))) * min(len(step), 2)
            if (far := reach > SAFE_REACH).any():
                risky = (coefficients[:, far], step[:, far], scores[:, far], change[:, far])
                lengths = self._lengths(*risky, weights[far], penalties[far], reach[far])
                step[:, far] *= lengths
                change[:, far] *= lengths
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
    ) -> tuple[np.ndarray, np.ndarray]:
        """The Newton step, and the share of it that may be wrong."""
        chance = chances(scores)
        errors = self.targets[:, None] - chance
        errors *= weights
        residual = self._gathered(errors) - penalties * coefficients
        curvature = np.multiply(chance, weights, out=errors)
        binary = len(chance) == 1
        if binary:
            curvature *= np.subtract(1, chance, out=chance)
        # A new preconditioner is made once the old one has cost as much as that would.
        if self.effort > len(self.features) / 2:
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
            residual -= length * bent
            improved = self._preconditioned(residual)
            size, previous = _dot(residual, improved), size
            self.effort += len(weights) + 2
            if not (size > goal).any():
                break
            direction = improved + size / (previous + 1e-300) * direction
        return step, np.sqrt(np.maximum(size, goal) / (first + 1e-28))[:, 0]

    def _precondition(self, curvature: np.ndarray, penalties: np.ndarray) -> None:
        rows = self.features[:, self.sample]
        roots = np.sqrt(np.nan_to_num(curvature[..., self.sample]).mean(axis=1) * self.sample_weights)
        diagonal = np.diag(penalties.mean(axis=0) + 1e-10)
        self.inverse = np.linalg.inv([(scaled := rows * root) @ scaled.T + diagonal for root in roots])
        self.effort = 0

    def _preconditioned(self, residual: np.ndarray) -> np.ndarray:
        if len(residual) == 1:
            return residual @ self.inverse
        # Adding one vector to every class changes no probability, and at the minimum the classes sum to zero.
        improved = (residual - residual.mean(axis=0)) @ self.inverse
        return improved - improved.mean(axis=0)

    def _lengths(
        self,
        coefficients: np.ndarray,
        step: np.ndarray,
        scores: np.ndarray,
        change: np.ndarray,
        weights: np.ndarray,
        penalties: np.ndarray,
        reach: np.ndarray,
    ) -> np.ndarray:
        """Each step halved until it lowers the loss."""

        def loss(lengths: np.ndarray) -> np.ndarray:
            moved, at = scores + lengths * change, coefficients + lengths * step
            top = np.maximum(moved.max(axis=0), 0 if len(moved) == 1 else -np.inf)
            total = np.exp(moved - top).sum(axis=0) + (np.exp(-top) if len(moved) == 1 else 0)
            by_row = top + np.log(total) - (moved * self.targets[:, None]).sum(axis=0)
            return np.vecdot(by_row, weights) + _dot(at, at * penalties)[:, 0] / 2

        lengths = np.ones((len(weights), 1))
        before = loss(0 * lengths)
        for _ in range(MOST_HALVINGS):
            checkpoint()
            worse = (loss(lengths) > before) & (lengths[:, 0] * reach > SAFE_REACH)
            if not worse.any():
                break
            lengths[worse] /= 2
        return lengths
