"""The calibration slope and intercept: whether predictions are too extreme, and too high or low overall."""

from typing import NamedTuple

import numpy as np
from scipy import optimize
from scipy.special import expit, logit

from cvcore.scoring import Result
from cvcore.scoring.intervals import TRAINING_OVERLAP, quantile
from cvcore.scoring.sampling_units import SamplingUnits

LEAST_PROBABILITY = 1e-12
"""Probabilities are kept this far from 0 and 1, whose log-odds are infinite."""


class Estimate(NamedTuple):
    """A figure and its 95% interval. All are NaN where it is undefined."""

    value: float = np.nan
    low: float = np.nan
    high: float = np.nan


class CalibrationLine(NamedTuple):
    intercept: Estimate
    """With the slope held at 1 (calibration in the large). Above 0, the predictions are too low overall."""
    slope: Estimate
    """Below 1, the predictions are too extreme."""


def calibration_line(result: Result, model: str | None = None, place: int | None = None) -> CalibrationLine | None:
    """Regress the outcome on the stored predictions: on their log-odds for a class, by least squares for a number.

    Parameters
    ----------
    result : Result
    model : str, optional
        One of `result.models`; by default the first.
    place : int, optional
        The position in `problem.classes` of the class to set against the rest; by default the positive one.

    Returns
    -------
    CalibrationLine or None
        `intercept` and `slope`, each with its corrected sandwich interval. None for a model without probabilities.
    """
    made, units = result.run(model).by_fold, SamplingUnits.of(result.splits)
    if not made.n_classes:
        return _for_numbers(made.predicted, made.actual, units)
    if made.probabilities is None:
        return None
    place = made.positive if place is None else place
    log_odds = logit(np.clip(made.probabilities[:, place].astype(float), LEAST_PROBABILITY, 1 - LEAST_PROBABILITY))
    happened = made.actual == place
    if happened.all() or not happened.any():
        return CalibrationLine(Estimate(), Estimate())
    return CalibrationLine(_logistic_intercept(log_odds, happened, units), _logistic_slope(log_odds, happened, units))


def _for_numbers(predicted: np.ndarray, actual: np.ndarray, units: SamplingUnits) -> CalibrationLine:
    errors, centred = actual - predicted, predicted - predicted.mean()
    intercept = _estimate(errors.mean(), errors - errors.mean(), units)
    if predicted.min() == predicted.max():
        return CalibrationLine(intercept, Estimate())
    slope = centred @ actual / (centred @ centred)
    residuals = actual - actual.mean() - slope * centred
    return CalibrationLine(intercept, _estimate(slope, centred * residuals / centred.var(), units))


def _logistic_intercept(log_odds: np.ndarray, happened: np.ndarray, units: SamplingUnits) -> Estimate:
    reach = -2 * logit(LEAST_PROBABILITY)
    shift = optimize.brentq(lambda shift: (happened - expit(log_odds + shift)).mean(), -reach, reach)
    fitted = expit(log_odds + shift)
    return _estimate(shift, (happened - fitted) / (fitted * (1 - fitted)).mean(), units)


def _logistic_slope(log_odds: np.ndarray, happened: np.ndarray, units: SamplingUnits) -> Estimate:
    """Return the slope; NaN where one cut-off separates the classes, since the likelihood then has no maximum."""
    yes, no = log_odds[happened], log_odds[~happened]
    if yes.min() >= no.max() or no.min() >= yes.max():
        return Estimate()
    design = np.column_stack([np.ones(len(log_odds)), (log_odds - log_odds.mean()) / log_odds.std()])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        line = design @ weights
        return (np.logaddexp(0, line) - happened * line).mean(), (expit(line) - happened) @ design / len(line)

    def hessian(weights: np.ndarray) -> np.ndarray:
        fitted = expit(design @ weights)
        return (design.T * fitted * (1 - fitted)) @ design / len(fitted)

    weights = optimize.minimize(loss, np.zeros(2), jac=True, hess=hessian, method="trust-exact", tol=1e-10).x
    influence = design @ np.linalg.pinv(hessian(weights))[1] * (happened - expit(design @ weights))
    return _estimate(weights[1] / log_odds.std(), influence / log_odds.std(), units)


def _estimate(value: float, influence: np.ndarray, units: SamplingUnits) -> Estimate:
    if units.n_units < 2:
        return Estimate(float(value))
    reach = quantile(units.n_units - 1) * np.sqrt(TRAINING_OVERLAP * units.variance(influence))
    return Estimate(float(value), float(value - reach), float(value + reach))
