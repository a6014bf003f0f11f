"""Which columns the model leans on, and which way each one pushes."""

from cvcore.studies.importance.study import MOST_ROWS, Importance, importance, importance_fits

__all__ = ["MOST_ROWS", "Importance", "importance", "importance_fits"]
