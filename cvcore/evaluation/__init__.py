"""Split, fit, predict, and hand back a result."""

from cvcore.evaluation.evaluate import SEED
from cvcore.evaluation.training import on_training_rows

__all__ = ["SEED", "on_training_rows"]
