"""What is read from stored predictions, with no further fit."""

from cvcore.analysis.comparison import ModelComparison
from cvcore.analysis.folds import orders
from cvcore.analysis.mistakes import fold_in_words, fold_rows
from cvcore.analysis.partial_scores import PartialScores
from cvcore.analysis.wording import duration

__all__ = ["ModelComparison", "PartialScores", "duration", "fold_in_words", "fold_rows", "orders"]
