"""Few folds train on too little and score too low; many folds cost more and gain ever less."""

import numpy as np

from cvcore.analysis.wording import gap_in_words
from cvcore.charts.marks import bars, joined_points, line, points
from cvcore.charts.projector import Slide, panel
from cvcore.charts.style import Props, Theme, faded, metric_axis
from cvcore.evaluation.evaluate import evaluate
from cvcore.lessons.lesson import Lesson, Scene
from cvcore.lessons.material import small_tables, synthetic, too_many_classes
from cvcore.lessons.wording import caption, lesson_metric
from cvcore.models import Model
from cvcore.problem import Problem
from cvcore.runtime.jobs import parts
from cvcore.scoring import Metric
from cvcore.settings import Setting
from cvcore.techniques import KFold, Splits

ROWS = 100
TABLES = 30
KS = (2, 4, 5, 10, 20, ROWS)


def _patients(random: np.random.Generator) -> dict[str, np.ndarray]:
    ill = np.arange(3000) % 2
    tests = {f"test {number}": random.normal(0.45 * ill) for number in range(1, 21)}
    return tests | {"diagnosis": np.where(ill, "ill", "well")}


def _estimates(table: Problem, model: Model, splits: Splits) -> np.ndarray:
    """Return an estimate for each k, from a single evaluation of all their folds."""
    score = evaluate(table, model, splits).score(metric=lesson_metric(table).key)
    return np.add.reduceat(score.folds * score.splits.test_sizes, np.cumsum([0, *KS[:-1]])) / ROWS


def _experiment(whole: Problem, seed: int, k: int) -> list[Scene]:
    pool, tables = small_tables(whole, TABLES, ROWS, seed)
    model, metric = Model("naive_bayes" if whole.task == "classification" else "ridge"), lesson_metric(whole)
    truth = evaluate(pool, model, tables, seed).score(metric=metric.key).estimate
    first = pool.take(tables[0][0])
    splits = Splits.from_tests(ROWS, [test for each in KS for _, test in KFold(each).split(first, seed)])
    estimates = np.array([_estimates(pool.take(rows), model, splits) for rows, _ in parts(tables)])
    numbers = {f"bias at {each}": mean - truth for each, mean in zip(KS, estimates.mean(axis=0), strict=True)}
    off, spread = numbers[f"bias at {k}"], estimates[:, KS.index(k)].std(ddof=1)
    flatters = (off > 0) == metric.higher_is_better
    if abs(off) <= 2 * spread / np.sqrt(TABLES):
        bias = "is about right on average"
    else:
        bias = f"is {gap_in_words(abs(off), metric)} too {'hopeful' if flatters else 'gloomy'} on average"
    takeaway = (
        f"With k = {k}, each of the {k} fits learns from {ROWS - ROWS // k} of the {ROWS} rows. The estimate "
        f"{bias}, and varies by about {gap_in_words(spread, metric)} from one draw to the next."
    )
    about = f"{caption(whole, first, model.title)} Each dot is one such draw; new rows give the true score."
    return [Scene(lambda theme: _slide(estimates, truth, metric, k, theme), takeaway, about, numbers)]


def _slide(estimates: np.ndarray, truth: float, metric: Metric, k: int, theme: Theme) -> Slide:
    places, ks = np.arange(len(KS)), np.array(KS)
    ends = [-0.5, len(KS) - 0.5]
    spread = (places + np.linspace(-0.2, 0.2, TABLES)[:, None]).ravel()
    traces = [
        points(spread, estimates.ravel(), faded(theme.train_mark, 0.8), "One draw of rows", size=6),
        line(ends, [truth] * 2, theme.ink, f"On new rows {metric.format(truth)}", "dash"),
        joined_points(places, estimates.mean(axis=0), theme.test, "Average estimate", width=3, size=12),
        _bars(ROWS - ROWS // ks, theme) | panel(2),
        _bars(ks, theme) | panel(3),
    ]
    names = [f"<b>k = {each}</b>" if each == k else f"k = {each}" for each in KS]
    across = {"range": ends, "tickvals": places, "ticktext": names, "showgrid": False}
    row = {"range": [0, 2.4 * ROWS], "tickvals": [0.5 * ROWS], "showgrid": False}
    band = {"x0": KS.index(k) - 0.45, "x1": KS.index(k) + 0.45, "y0": 0, "y1": 1, "yref": "paper", "layer": "below"}
    return Slide(
        traces,
        {
            "xaxis": across | {"visible": False},
            "yaxis": metric_axis(metric, title=metric.title) | {"domain": [0.36, 1]},
            "xaxis2": across | {"visible": False, "anchor": "y2"},
            "yaxis2": row | {"domain": [0.17, 0.33], "ticktext": ["Training<br>rows"]},
            "xaxis3": across | {"anchor": "y3"},
            "yaxis3": row | {"domain": [0, 0.16], "ticktext": ["Fits"]},
            "shapes": [band | {"type": "rect", "fillcolor": faded(theme.test, 0.12), "line": {"width": 0}}],
        },
    )


def _bars(values: np.ndarray, theme: Theme) -> Props:
    return bars(values, theme.train_mark, map(str, values), upright=True, width=0.45)


LESSON = Lesson(
    "Which k",
    "Which k?",
    {"k": Setting("Folds", 2, f"How many parts the rows are cut into (k). {ROWS} is leave-one-out.", KS)},
    synthetic("Patients", _patients),
    _experiment,
    least_rows=3 * ROWS,
    objection=too_many_classes,
)
