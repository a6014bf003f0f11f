"""Where a model goes wrong, from its out-of-fold predictions. Each summary is small whatever the table's size."""

import numpy as np
import pandas as pd

from cvcore.cache import cached
from cvcore.scoring import Result
from cvcore.scoring.fold_predictions import ratio
from cvcore.words import counted

MOST_POINTS = 300
MOST_ROWS = 200
MOST_COLUMNS = 30
CALIBRATION_BINS = 10


@cached
def confusion(result: Result, model: str | None = None) -> np.ndarray:
    """Test rows by actual class (down) and predicted class (across)."""
    answers = result.run(model).answers
    cells = answers.actual.astype(np.int64) * answers.n_classes + answers.predicted
    return np.bincount(cells, minlength=answers.n_classes**2).reshape(answers.n_classes, -1)


@cached
def curves(result: Result, model: str | None = None) -> dict[int, pd.DataFrame]:
    """Per scored class, `recall`, `false_alarms` and `precision` as the cut-off falls. Empty without a ranking."""
    answers = result.run(model).answers.pooled
    if answers.ranking is None:
        return {}
    found = {}
    for each, ladder in zip(answers.scored_classes, answers.ladders, strict=True):
        hits, misses = ladder.hits_so_far, ladder.misses_so_far
        if hits[-1] and misses[-1]:
            # Even steps along the curve, so that a rare class keeps its detail.
            along = hits / hits[-1] + misses / misses[-1]
            kept = np.unique(np.searchsorted(along, np.linspace(0, 2, MOST_POINTS)))
            shares = {
                "recall": hits / hits[-1],
                "false_alarms": misses / misses[-1],
                "precision": hits / (hits + misses),
            }
            found[each] = pd.DataFrame({name: values[kept] for name, values in shares.items()})
    return found


@cached
def calibration(result: Result, model: str | None = None) -> pd.DataFrame | None:
    """By band of probability: the chance `said`, the share that `came_true`, and the `rows`.

    It is the chance of the positive class or, with many classes, of the class predicted.
    """
    answers = result.run(model).answers
    if answers.probabilities is None:
        return None
    about = answers.predicted if answers.positive is None else np.full_like(answers.predicted, answers.positive)
    said = answers.probabilities[np.arange(len(about)), about]
    band = np.minimum((said * CALIBRATION_BINS).astype(int), CALIBRATION_BINS - 1)
    rows = np.bincount(band)
    shares = {
        "said": ratio(np.bincount(band, said), rows),
        "came_true": ratio(np.bincount(band, answers.actual == about), rows),
    }
    return pd.DataFrame(shares | {"rows": rows})[rows > 0]


def _wrongness(result: Result, model: str | None, entries: slice) -> np.ndarray:
    """Positive for a mistake, and larger for a worse or more confident one."""
    answers = result.run(model).answers
    actual, predicted = answers.actual[entries], answers.predicted[entries]
    if not answers.n_classes:
        return np.abs(actual - predicted)
    wrong = (actual != predicted).astype(float)
    if answers.ranking is None:
        return wrong
    ranking, place = answers.ranking[entries], np.arange(len(actual))
    return wrong * (1 + np.maximum(ranking[place, predicted] - ranking[place, actual], 0))


def _worst_first(wrongness: np.ndarray, most: int) -> np.ndarray:
    top = np.argpartition(-wrongness, most)[:most] if len(wrongness) > most else np.arange(len(wrongness))
    return top[np.lexsort((top, -wrongness[top]))]


@cached
def worst_rows(result: Result, model: str | None = None) -> pd.DataFrame:
    """The rows it got most wrong, each once."""
    wrongness = _wrongness(result, model, slice(None))
    entries = _worst_first(wrongness, MOST_ROWS * result.splits.repeats)
    entries = entries[(wrongness[entries] > 0) & ~pd.Index(result.splits.test_rows[entries]).duplicated()]
    return _described(result, model, entries[:MOST_ROWS])


def fold_rows(result: Result, model: str | None, fold: int) -> pd.DataFrame:
    """One fold's test rows, mistakes first."""
    span = result.splits.span(fold)
    return _described(result, model, span.start + _worst_first(_wrongness(result, model, span), MOST_ROWS)).drop(
        columns="Fold"
    )


def fold_in_words(result: Result, model: str | None, metric: str | None, fold: int) -> str:
    splits, score = result.splits, result.score(model, metric)
    tested, value = int(splits.test_sizes[fold]), score.folds[fold]
    words = f"Trained on {counted(int(splits.train_sizes[fold]), 'row')} and tested on {tested:,}"
    if result.problem.task == "classification":
        words += f", with {counted(int(np.count_nonzero(_wrongness(result, model, splits.span(fold)))), 'mistake')}"
    why = f", since {score.metric.undefined}" if np.isnan(value) and score.metric.undefined else ""
    cut = f" The first {MOST_ROWS} rows are shown, worst first." if tested > MOST_ROWS else ""
    return f"{words}. {score.metric.title}: {score.metric.format(value)}{why}.{cut}"


def _described(result: Result, model: str | None, entries: np.ndarray) -> pd.DataFrame:
    problem, splits, answers = result.problem, result.splits, result.run(model).answers
    rows, stored = splits.test_rows[entries], result.predictions_of(model, entries)
    place = problem.table.frame.index.get_indexer(problem.X.index[rows])
    columns = {
        "Row": place + 1,
        "Fold": [splits.label(fold).removeprefix("Fold ") for fold in stored.fold],
        "Actual": stored.actual,
        "Predicted": stored.predicted,
    }
    if not answers.n_classes:
        columns["Miss"] = stored.predicted - stored.actual
    else:
        columns["Outcome"] = np.where(stored.actual == stored.predicted, "right", "wrong")
        if answers.probabilities is not None:
            columns["Confidence"] = answers.probabilities[entries].max(axis=1, initial=0)
    others = [i for i, name in enumerate(problem.table.frame.columns) if name != problem.target][:MOST_COLUMNS]
    values = problem.table.frame.iloc[place, others].reset_index(drop=True)
    return pd.DataFrame(columns).join(
        values.rename(columns=lambda name: f"{name} (column)" if name in columns else name)
    )
