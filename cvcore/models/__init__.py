"""The model catalogue: estimators, their preprocessing, parameters and search spaces."""

from cvcore.models.catalogue import BASELINE, BASELINES, MODELS, default_model, models_for, unavailable_models
from cvcore.models.custom import Custom, as_learners
from cvcore.models.family import Family
from cvcore.models.learner import Learner, Tunable
from cvcore.models.model import Model
from cvcore.models.preprocessing import Preprocessing

__all__ = [
    "BASELINE",
    "BASELINES",
    "MODELS",
    "Custom",
    "Family",
    "Learner",
    "Model",
    "Preprocessing",
    "Tunable",
    "as_learners",
    "default_model",
    "models_for",
    "unavailable_models",
]
