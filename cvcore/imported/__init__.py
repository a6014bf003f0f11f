"""Predictions that another tool made -> Result, with nothing fitted but the baselines."""

from cvcore.imported.assemble import from_predictions
from cvcore.imported.recognise import holds_predictions, may_hold_predictions

__all__ = ["from_predictions", "holds_predictions", "may_hold_predictions"]
