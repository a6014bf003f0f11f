"""Picking columns with every row in view makes noise look like skill.

The experiment is that of Hastie, Tibshirani and Friedman, The Elements of Statistical Learning, section 7.10.2.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.feature_selection import r_regression

from cvcore.charts.classes import SYMBOLS, class_colours
from cvcore.charts.contrast import ContrastSide, contrast
from cvcore.charts.marks import points
from cvcore.charts.projector import Slide
from cvcore.charts.style import Theme
from cvcore.evaluation.evaluate import evaluate
from cvcore.lessons.lesson import Lesson, Scene
from cvcore.lessons.material import synthetic, with_features
from cvcore.lessons.wording import lesson_metric
from cvcore.models import Model
from cvcore.problem import Problem
from cvcore.settings import Setting
from cvcore.techniques import Splits, StratifiedKFold

ROWS = 50
MODEL = Model("knn", n_neighbors=1)
CHANCE_MARGIN = 1 / np.sqrt(ROWS)
"""Two standard deviations of the share of coin tosses guessed right."""
SMALL_GAIN = 2 / ROWS


def _tosses(random: np.random.Generator) -> dict[str, np.ndarray]:
    return {"noise": random.normal(size=ROWS), "toss": random.permutation(["heads", "tails"] * (ROWS // 2))}


@dataclass(frozen=True, eq=False)
class _Selection:
    folds: np.ndarray
    leanings: np.ndarray
    """Per test row: how far its picked columns, taken together, point to the second class."""

    @classmethod
    def of(cls, tosses: Problem, noise: np.ndarray, splits: Splits, kept: int, *, peek: bool) -> "_Selection":
        folds, leanings = [], []
        for fold, (train, test) in enumerate(splits):
            seen = np.arange(ROWS) if peek else train
            best = np.argsort(-r_regression(noise[seen], tosses.outcomes[seen]))[:kept]
            problem = with_features(tosses, pd.DataFrame(noise[:, best], tosses.X.index, best.astype(str)))
            folds.append(evaluate(problem, MODEL, splits.select([fold])).score(metric="accuracy").estimate)
            leanings.append(noise[np.ix_(test, best)].sum(axis=1))
        return cls(np.array(folds), np.concatenate(leanings))

    def side(self, title: str, tosses: Problem, splits: Splits) -> ContrastSide:
        truth, picture = tosses.outcomes[splits.test_rows], []
        for each, colour in enumerate(class_colours(tosses)):
            x, y = self.leanings[truth == each], splits.fold_of[truth == each] + 1
            picture.append(points(x, y, colour, tosses.classes[each], symbol=SYMBOLS[each], size=12))
        return ContrastSide(title, self.folds.mean(), self.folds, picture)


def _experiment(tosses: Problem, seed: int, columns: int, kept: int) -> list[Scene]:
    noise = np.random.default_rng(seed).normal(size=(columns, ROWS)).T
    splits, metric = StratifiedKFold(5).split(tosses, seed), lesson_metric(tosses)
    before, inside = (_Selection.of(tosses, noise, splits, kept, peek=peek) for peek in (True, False))

    def slide(theme: Theme) -> Slide:
        reach = 1.08 * np.abs([before.leanings, inside.leanings]).max()
        ends = [f"looks like {name}" for name in tosses.classes]
        across = {"range": [-reach, reach], "tickvals": [-0.6 * reach, 0.6 * reach], "ticktext": ends, "zeroline": True}
        sides = [
            before.side("Picked before splitting", tosses, splits),
            inside.side("Picked in each fold", tosses, splits),
        ]
        return contrast(sides, metric, across | {"zerolinecolor": theme.train_mark}, theme)

    wrong, right = before.folds.mean(), inside.folds.mean()
    takeaway = (
        f"Nothing predicts a coin toss, so the truth is 50%. Picking columns before splitting scores "
        f"{metric.format(wrong)}, and inside each fold {metric.format(right)}. {_verdict(wrong, right)}"
    )
    about = (
        f"The nearest neighbour on {ROWS} coin tosses, with the best {kept} of {columns:,} columns of random numbers. "
        f"Luck alone gives {metric.format(0.5 - CHANCE_MARGIN)} to {metric.format(0.5 + CHANCE_MARGIN)}."
    )
    return [Scene(slide, takeaway, about, {"before": wrong, "inside": right})]


def _verdict(before: float, inside: float) -> str:
    """Return what the gap between the two scores on the chart shows."""
    gain = round(before - inside, 6)
    if gain <= SMALL_GAIN:
        return (
            f"This time the leak gains {'little' if gain > 0 else 'nothing'}; it grows with the columns to pick from."
        )
    if before - max(inside, 0.5) > CHANCE_MARGIN:
        return "The test rows helped to pick the columns, so they were no longer a test."
    return f"The leak adds {100 * gain:.0f} points here, though luck also moves both scores."


LESSON = Lesson(
    "Leakage",
    "How do you get a top score from noise?",
    {
        "columns": Setting(
            "Columns of noise", 5000, "How many there are to pick from.", (100, 200, 500, 1000, 2000, 5000)
        ),
        "kept": Setting(
            "Columns kept", 100, "Those with the highest correlation with the toss.", (1, 5, 10, 20, 50, 100)
        ),
    },
    synthetic("Coin tosses", _tosses),
    _experiment,
    objection=lambda problem: "This lesson needs a table known to be pure noise, so it makes its own.",
)
