"""Fit and predict over Splits. Nothing here knows about metrics."""

from cvcore.engine.predict import SelfRunning, predict
from cvcore.engine.predictions import Predictions

__all__ = ["Predictions", "SelfRunning", "predict"]
