"""Fit and predict over Splits. Nothing here knows about metrics."""

from cvcore.engine.finished_folds import FinishedFolds
from cvcore.engine.predict import SelfRunning, predict
from cvcore.engine.predictions import Predictions

__all__ = ["FinishedFolds", "Predictions", "SelfRunning", "predict"]
