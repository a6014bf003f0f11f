"""Shuffled folds against folds that respect groups, time or place, on the same test rows."""

from dataclasses import dataclass

import numpy as np

from cvcore.charts.contrast import ContrastSide, contrast, membership_traces
from cvcore.charts.projector import Slide
from cvcore.charts.style import Props, Theme
from cvcore.evaluation.evaluate import evaluate
from cvcore.lessons.wording import doing, lesson_metric, words_for_gap
from cvcore.models import Model
from cvcore.problem import Problem
from cvcore.scoring import Score
from cvcore.settings import Setting
from cvcore.techniques import KFold, Splits, Technique

MOST_ROWS = 1250
MEMORISING, WEIGHING = "Nearest neighbours", "Linear"
MODEL = Setting(
    "Model",
    MEMORISING,
    "One answers like the most similar rows; the other weighs each feature.",
    (MEMORISING, WEIGHING),
)


def chosen_model(problem: Problem, choice: str) -> Model:
    linear = "ridge" if problem.task == "regression" else "logistic"
    return Model("knn" if choice == MEMORISING else linear)


@dataclass(frozen=True, eq=False)
class ShuffledComparison:
    """One model's score with shuffled folds, and with folds that respect the rows' structure."""

    shuffled: Score
    careful: Score

    @classmethod
    def of(cls, problem: Problem, model: Model, technique: Technique, seed: int) -> "ShuffledComparison":
        careful = evaluate(problem, model, technique, seed)
        # Time-ordered folds never test the earliest rows, so the shuffled ones must not be judged on them either.
        tested = np.sort(careful.splits.test_rows)
        parts = KFold(max(2, len(careful.splits))).split(problem.take(tested), seed)
        shuffled = evaluate(problem, model, Splits.from_tests(len(problem.y), [tested[t] for _, t in parts]), seed)
        return cls(*(result.score(metric=lesson_metric(problem).key) for result in (shuffled, careful)))

    @property
    def numbers(self) -> dict[str, float]:
        return {"shuffled": self.shuffled.estimate, "careful": self.careful.estimate}

    def takeaway(self, when_careful: str, **words: str) -> str:
        """Return both scores, then the words for shuffled folds being `better`, `alike` or `worse`."""
        metric, (shuffled, careful) = self.careful.metric, self.numbers.values()
        folds, (low, high) = self.careful.folds, self.careful.interval
        doubt = folds.std(ddof=1) / np.sqrt(len(folds)) if len(folds) > 1 else (high - low) / 4
        return (
            f"With shuffled folds the model {doing(metric, shuffled)}; {when_careful} it {doing(metric, careful)}. "
            f"{words_for_gap(metric, shuffled, careful, doubt, **words)}"
        )

    def slide(self, titles: tuple[str, str], order: np.ndarray, across: Props, theme: Theme) -> Slide:
        sides = [
            ContrastSide(title, score.estimate, score.folds, membership_traces(score.splits, order, theme))
            for title, score in zip(titles, (self.shuffled, self.careful), strict=True)
        ]
        return contrast(sides, self.careful.metric, across | {"range": [0, 1]}, theme)
