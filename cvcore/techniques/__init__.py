"""How to split rows into training and test sets. A `Technique` subclass with a `key` joins the catalogue."""

from cvcore.techniques.folds import KFold, StratifiedKFold
from cvcore.techniques.given import Given
from cvcore.techniques.grouped import GroupKFold, LeaveOneGroupOut
from cvcore.techniques.leave_out import LeaveOneOut, LeavePOut
from cvcore.techniques.predefined import Predefined
from cvcore.techniques.random_splits import Bootstrap, HoldOut, MonteCarlo
from cvcore.techniques.recommend import recommend
from cvcore.techniques.spatial import Spatial
from cvcore.techniques.splits import Splits
from cvcore.techniques.technique import TECHNIQUES, Technique
from cvcore.techniques.time_ordered import TimeOrdered

__all__ = [
    "TECHNIQUES",
    "Bootstrap",
    "Given",
    "GroupKFold",
    "HoldOut",
    "KFold",
    "LeaveOneGroupOut",
    "LeaveOneOut",
    "LeavePOut",
    "MonteCarlo",
    "Predefined",
    "Spatial",
    "Splits",
    "StratifiedKFold",
    "Technique",
    "TimeOrdered",
    "recommend",
]
