"""Any technique, played one fold at a time."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from cvcore.charts import plane
from cvcore.charts.marks import bars, line
from cvcore.charts.projector import Slide, panel
from cvcore.charts.style import Props, Theme, metric_axis
from cvcore.evaluation.evaluate import evaluate
from cvcore.lessons import flat
from cvcore.lessons.lesson import Lesson, Scene
from cvcore.lessons.material import synthetic
from cvcore.lessons.wording import caption, doing, lesson_metric
from cvcore.models import Model
from cvcore.problem import Problem
from cvcore.scoring import Score
from cvcore.settings import Setting
from cvcore.techniques import TECHNIQUES, KFold, Predefined, Spatial
from cvcore.words import counted

MOST_PLAYED = 30
MOST_LABELS = 5
# These two need a map, or a column of folds.
BY_TITLE = {kind.title: kind for kind in TECHNIQUES.values() if kind not in (Spatial, Predefined)}


def _seedlings(random: np.random.Generator) -> dict[str, np.ndarray]:
    day, tray = np.arange(3, 63, 3), random.permutation(20) % 5
    height = 9 + 0.3 * day + 2 * (tray - 2) + random.normal(0, 2, len(day))
    return {"tray": np.array(list("ABCDE"))[tray], "day": day, "height (cm)": height.round(1)}


@dataclass(frozen=True, eq=False)
class _Playback:
    problem: Problem
    score: Score
    played: np.ndarray
    """The folds that are shown: all, or an even spread of many."""
    said: np.ndarray
    drawn: np.ndarray

    @property
    def average(self) -> float:
        return float(self.score.folds.mean())

    def fold_words(self, step: int) -> str:
        fold, splits = self.played[step], self.score.splits
        return (
            f"Fold {fold + 1:,} of {len(splits):,}: trained on {counted(len(np.unique(splits.train(fold))), 'row')}, "
            f"the model {doing(self.score.metric, self.score.folds[fold])} "
            f"in a test of {counted(splits.test_sizes[fold], 'new row')}."
        )

    def last_words(self) -> str:
        metric, folds, splits = self.score.metric, self.score.folds, self.score.splits
        tested = f"{len(np.unique(splits.test_rows))} of the {splits.n_rows} rows were tested."
        if len(folds) == 1:
            return f"With one fold there is nothing to average: the model {doing(metric, self.average)}. {tested}"
        if (times := np.bincount(splits.test_rows, minlength=splits.n_rows)).all():
            tested = "Every row was tested exactly once." if times.max() == 1 else "Rows were tested more than once."
        return (
            f"The {len(folds):,} folds range from {metric.format(folds.min())} to {metric.format(folds.max())}. "
            f"Their average, {metric.format(self.average)}, is the cross-validated score. {tested}"
        )

    def fold_slide(self, step: int, theme: Theme) -> Slide:
        train, test = self.score.splits[self.played[step]]
        picture = [
            plane.fitted_model(self.problem, self.drawn[step], theme),
            *plane.rows(self.problem, train, test, theme, test_size=15),
            plane.misses(self.problem, test, self.said[step, test], theme),
        ]
        return self._with_bars(picture, step + 1, theme)

    def last_slide(self, theme: Theme) -> Slide:
        tested = np.unique(self.score.splits.test_rows)
        picture = plane.rows(self.problem, np.setdiff1d(np.arange(len(self.problem.y)), tested), tested, theme, 11)
        if self.problem.task == "regression":
            thin = {"line": {"color": theme.muted, "width": 1.5}, "name": "The folds' models"}
            picture += [
                plane.fitted_model(self.problem, each, theme, showlegend=not step, **thin)
                for step, each in enumerate(self.drawn)
            ]
        name, ends = f"Average {self.score.metric.format(self.average)}", [-0.6, len(self.played) - 0.4]
        picture.append(line(ends, [self.average] * 2, theme.train_mark, name, "dot", 3, **panel(2)))
        return self._with_bars(picture, len(self.played), theme)

    def _with_bars(self, picture: list[Props], count: int, theme: Theme) -> Slide:
        metric, groups = self.score.metric, self.score.splits.groups
        scores, few = self.score.folds[self.played], len(self.played) <= MOST_LABELS
        drawn = bars(scores[:count], theme.test, map(metric.format, scores[:count] if few else ()), upright=True)
        marks = [] if groups is None else [plane.group_marks(self.problem, groups, theme)]
        ticks = np.arange(0, len(scores), 1 if few else math.ceil(len(scores) / 5))
        across = {"title": "Fold", "tickvals": ticks, "ticktext": (self.played[ticks] + 1).tolist(), "showgrid": False}
        top = 1.15 * (1 if metric.percent else scores.max() or 1)
        return Slide(
            [*picture, *marks, drawn | panel(2)],
            dict(
                **plane.plane_axes(self.problem),
                xaxis2=across | {"range": [-0.6, len(scores) - 0.4]},
                yaxis2=metric_axis(metric, title=metric.title, range=[0, top]),
            ),
            paired=True,
        )


def _experiment(whole: Problem, seed: int, technique: str, **sizes: int) -> list[Scene]:
    kind, curves = BY_TITLE[technique], whole.task == "regression"
    problem = flat.flattened(whole, 20 if curves else MOST_PLAYED, seed)
    model = Model("linear" if curves else "naive_bayes")
    result = evaluate(problem, model, kind(**{name: sizes[name] for name in sizes.keys() & kind.settings()}), seed)
    splits, score = result.splits, result.score(metric=lesson_metric(problem).key)
    played = np.linspace(0, len(splits) - 1, min(len(splits), MOST_PLAYED)).round().astype(int)
    said, drawn = flat.predict_rows_and_grid(problem, [splits.train(fold) for fold in played], [model], seed)
    playback = _Playback(problem, score, played, said[0], drawn[0])
    notes = [caption(whole, problem, model.title, shuffled=False), *splits.notes]
    if splits.groups is not None:
        notes.append("Numbers mark the groups.")
    if len(played) < len(splits):
        notes.append(f"{len(played)} of the {len(splits):,} folds are played, and all are averaged.")
    about = " ".join(notes)
    scenes = [
        Scene(partial(playback.fold_slide, step), playback.fold_words(step), about, {"score": score.folds[fold]})
        for step, fold in enumerate(played)
    ]
    return [*scenes, Scene(playback.last_slide, playback.last_words(), about, {"average": playback.average})]


def _idle(choices: Mapping[str, Any]) -> set[str]:
    return {"k", "p"} - BY_TITLE[choices["technique"]].settings().keys()


LESSON = Lesson(
    "K-fold",
    "How does k-fold work?",
    {
        "technique": Setting("Technique", KFold.title, "How the rows are split.", tuple(BY_TITLE)),
        "k": Setting("Folds", 5, "How many parts the rows are cut into (k).", low=2, high=10),
        "p": Setting("Rows left out", 2, "How many rows each fold tests (p).", low=1, high=3),
    },
    synthetic("Seedlings", _seedlings, groups="tray", time="day"),
    _experiment,
    least_rows=10,
    objection=flat.objection,
    idle=_idle,
)
