"""The model to keep: its predictions for new rows, its score on a second file, and its download."""

from cvcore.final.external import ExternalTest
from cvcore.final.fit import final_model
from cvcore.final.intervals import PredictionInterval
from cvcore.final.model import FinalModel
from cvcore.final.reasons import Reason
from cvcore.final.second_file import SecondFile
from cvcore.tables.recipe.predictor import NewRows

__all__ = ["ExternalTest", "FinalModel", "NewRows", "PredictionInterval", "Reason", "SecondFile", "final_model"]
