"""The best of many scores is partly the luckiest. Nesting tests the choosing too."""

from functools import partial

import numpy as np

from cvcore.analysis.wording import gap_in_words
from cvcore.charts.marks import joined_points, line, points
from cvcore.charts.projector import Slide
from cvcore.charts.style import Theme, faded, metric_axis
from cvcore.evaluation.evaluate import evaluate
from cvcore.lessons.lesson import Lesson, Scene
from cvcore.lessons.material import small_tables, synthetic, too_many_classes
from cvcore.lessons.wording import caption, lesson_metric, words_for_gap
from cvcore.problem import Problem
from cvcore.scoring import Metric
from cvcore.settings import Setting
from cvcore.techniques.structure import inner_technique
from cvcore.tuning.tuned import Tuned

ROWS = 50
TABLES = 12
FOLDS = 5
MOST_NEIGHBOURS = 30


def _shoppers(random: np.random.Generator) -> dict[str, np.ndarray]:
    returned = np.arange(3000) % 2
    habits = {f"habit {number}": random.normal(0.3 * returned) for number in range(1, 6)}
    return habits | {"came back": np.where(returned, "yes", "no")}


def _experiment(whole: Problem, seed: int, settings: int) -> list[Scene]:
    pool, tables = small_tables(whole, TABLES, ROWS, seed)
    metric, neighbours = lesson_metric(whole), np.linspace(1, MOST_NEIGHBOURS, settings).round().astype(int)
    # Per table: a plain search on all its rows, judged on other rows, and then the outer folds of a nested one.
    pairs = []
    for rows, others in tables:
        table = pool.take(rows)
        outer = inner_technique(table, "independent", [np.arange(ROWS)], FOLDS).split(table, seed)
        pairs += [(rows, others), *((rows[train], rows[test]) for train, test in outer)]
    result = evaluate(pool, Tuned("knn", metric=metric.key, n_neighbors=neighbours), pairs, seed)
    search, folds = result.run().predictions.search, result.score(metric=metric.key).folds.reshape(TABLES, -1)
    tried = np.array([scores.mean(axis=1) for scores in search.scores[:: FOLDS + 1]])
    scores = {"best": search.best_scores[:: FOLDS + 1], "nested": folds[:, 1:].mean(axis=1), "truth": folds[:, 0]}
    numbers = {name: values.mean() for name, values in scores.items()}
    best, nested, truth = map(metric.format, numbers.values())
    gap = gap_in_words(abs(numbers["best"] - numbers["truth"]), metric)
    verdict = words_for_gap(
        metric,
        numbers["best"],
        numbers["truth"],
        2 * np.std(scores["best"] - scores["truth"], ddof=1) / np.sqrt(TABLES),
        better=f"The winner is partly the luckiest, so its score is {gap} too good.",
        alike="Here, picking the winner brings no clear luck.",
        worse="Here, the winner does better on new rows than it promised.",
    )
    takeaway = (
        f"The best of {settings} settings scores {best} on average, and {truth} on new rows. {verdict} "
        f"Nesting, which tests the choice as well, says {nested}."
    )
    about = f"{caption(whole, table, 'Nearest neighbours')} Each draw tunes the number of neighbours afresh."
    return [Scene(partial(_slide, tried, scores, metric), takeaway, about, numbers)]


def _slide(tried: np.ndarray, scores: dict[str, np.ndarray], metric: Metric, theme: Theme) -> Slide:
    tables, ends = np.arange(1, TABLES + 1), [0.5, TABLES + 0.5]
    spread = (tables[:, None] + np.linspace(-0.15, 0.15, tried.shape[1])).ravel()
    traces = [points(spread, tried.ravel(), faded(theme.train_mark, 0.8), "A setting", size=6)]
    for key, name, colour, symbol, dash in (
        ("best", "Best", theme.muted, "star", "solid"),
        ("nested", "Nested", theme.test, "square", "dot"),
    ):
        average = scores[key].mean()
        traces += [
            line(ends, [average] * 2, colour, dash=dash),
            points(tables, scores[key], colour, hover=map(metric.format, scores[key]), symbol=symbol, size=12),
            joined_points([None], [None], colour, f"{name} {metric.format(average)}", dash, symbol=symbol, size=12),
        ]
    truth = scores["truth"].mean()
    traces.append(line(ends, [truth] * 2, theme.ink, f"On new rows {metric.format(truth)}", "dash", 3))
    ticks = {"tickvals": tables, "tickangle": 0, "showgrid": False}
    across = {"title": "Draws of rows; lines are averages", "range": ends} | ticks
    return Slide(traces, {"xaxis": across, "yaxis": metric_axis(metric, title=metric.title)})


LESSON = Lesson(
    "Tuning",
    "Why is the best score too good?",
    {"settings": Setting("Settings tried", 20, "How many numbers of neighbours compete.", (2, 3, 5, 10, 20, 30))},
    synthetic("Shoppers", _shoppers),
    _experiment,
    least_rows=3 * ROWS,
    objection=too_many_classes,
)
