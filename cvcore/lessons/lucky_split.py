"""One hold-out's score depends on which rows it happened to get; k-fold's depends on it far less."""

from functools import partial

import numpy as np
import pandas as pd

from cvcore.charts.marks import line, points
from cvcore.charts.projector import Slide
from cvcore.charts.style import Theme, metric_axis
from cvcore.evaluation.evaluate import evaluate
from cvcore.lessons.lesson import Lesson, Scene
from cvcore.lessons.material import bundled, small_sample
from cvcore.lessons.wording import caption, lesson_metric
from cvcore.models import Model
from cvcore.problem import Problem
from cvcore.scoring import Metric
from cvcore.settings import Setting
from cvcore.studies.scope import Scope
from cvcore.techniques import HoldOut, KFold

ROWS = 150
FOLDS = 10
BINS = 60
MODEL = Model("knn")


def _experiment(whole: Problem, seed: int, share: int, draws: int) -> list[Scene]:
    problem, metric, single = small_sample(whole, ROWS, 0), lesson_metric(whole), HoldOut(share / 100)
    # Each seed starts its own run of splits, so that drawing again repeats none of them.
    first = evaluate(problem, MODEL, single, seed * 1000 % 2**32)
    scope = Scope.of(first, None, metric.key)
    held, folded = (np.array([each.estimate for each in scope.over_seeds(t, draws)[0]]) for t in (single, KFold(FOLDS)))
    if np.ptp(folded) < 0.8 * np.ptp(held):
        verdict = "Testing every row leaves less to luck."
    else:
        verdict = "This time, k-fold is no steadier." if np.ptp(held) else "Here, the split made no difference."
    takeaway = (
        f"Same rows, same model: {draws} hold-outs score {_range(held, metric)}, and {draws} runs of "
        f"{FOLDS}-fold score {_range(folded, metric)}. {verdict}"
    )
    rows = {f"Hold-out, testing {first.splits.test_sizes[0]} rows": held, f"{FOLDS}-fold, testing every row": folded}
    numbers = {"hold-out range": np.ptp(held), "k-fold range": np.ptp(folded)}
    about = f"{caption(whole, problem, MODEL.title)} Each dot is the score from one seed."
    return [Scene(partial(_slide, rows, metric), takeaway, about, numbers)]


def _range(scores: np.ndarray, metric: Metric) -> str:
    low, high = metric.format(scores.min()), metric.format(scores.max())
    return low if low == high else f"from {low} to {high}"


def _slide(rows: dict[str, np.ndarray], metric: Metric, theme: Theme) -> Slide:
    """Return a dot plot of each row of scores. Near-equal scores stack up, so that none hides another."""
    step = np.ptp(list(rows.values())) / BINS or 1
    piles = [pd.Series(scores).groupby((scores / step).round()).cumcount().to_numpy() for scores in rows.values()]
    rise = 0.62 / max(6, np.max(piles))
    traces, headings = [], []
    for floor, (name, scores), pile in zip((1, 0), rows.items(), piles, strict=True):
        traces.append(line([scores.min(), scores.max()], [floor] * 2, theme.train_mark, width=5))
        heights = floor + 0.09 + pile * rise
        traces.append(points(scores, heights, theme.test, hover=map(metric.format, scores), size=min(12, 150 * rise)))
        place = {"xref": "paper", "x": 0, "y": floor + 0.85, "showarrow": False, "bgcolor": theme.paper}
        headings.append({"text": f"<b>{name}</b>"} | place)
    return Slide(
        traces,
        {
            "xaxis": metric_axis(metric, title=metric.title),
            "yaxis": {"range": [-0.08, 1.95], "visible": False},
            "annotations": headings,
            "showlegend": False,
            "margin": {"l": 8, "r": 8, "t": 4, "b": 8},
        },
    )


LESSON = Lesson(
    "Luck",
    "How lucky was that split?",
    {
        "share": Setting("Test share (%)", 20, "The share of rows that a hold-out tests.", (10, 20, 30, 40, 50)),
        "draws": Setting("Seeds", 30, "How many times the rows are shuffled and split afresh.", (2, 5, 10, 20, 30, 50)),
    },
    lambda choices: bundled("breast_cancer"),
    _experiment,
)
