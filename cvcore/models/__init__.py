"""The model catalogue: estimators, their preprocessing, parameters and search spaces."""

from cvcore.models.catalogue import BASELINE, MODELS, Family, models_for
from cvcore.models.model import Custom, Learner, Model, as_learners

__all__ = ["BASELINE", "MODELS", "Custom", "Family", "Learner", "Model", "as_learners", "models_for"]
