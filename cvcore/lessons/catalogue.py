"""The lessons, in teaching order. A new one is a file with a `LESSON`, named here."""

from importlib import import_module

from cvcore.lessons.lesson import Lesson

ORDER = (
    "training_score",
    "lucky_split",
    "fold_by_fold",
    "stratifying",
    "which_k",
    "new_speaker",
    "future",
    "noise",
    "best_score",
    "cut_off",
    "neighbours",
)

LESSONS: dict[str, Lesson] = {key: import_module(f"cvcore.lessons.{key}").LESSON for key in ORDER}
