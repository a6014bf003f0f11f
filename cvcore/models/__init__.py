"""The model catalogue: estimators, their preprocessing, parameters and search spaces."""

from cvcore.models.catalogue import BASELINE, BASELINES, MODELS, default_model, models_for, unavailable_models
from cvcore.models.custom import Custom, as_learners
from cvcore.models.family import Family
from cvcore.models.learner import Learner, Tunable
from cvcore.models.model import Model
from cvcore.models.preprocessing import Preprocessing
from cvcore.models.rivals import strong_model, usual_rivals
from cvcore.models.step_offers import step_settings, steps_for, values_to_try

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
    "step_settings",
    "steps_for",
    "strong_model",
    "unavailable_models",
    "usual_rivals",
    "values_to_try",
]
