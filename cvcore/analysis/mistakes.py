"""Where a model goes wrong, from its out-of-fold predictions. Each summary is small whatever the table's size."""

import numpy as np
import pandas as pd

from cvcore.analysis.cut_offs import points_to_draw
from cvcore.analysis.fold_names import as_range
from cvcore.analysis.folds import band_folds, band_scores
from cvcore.cache import cached
from cvcore.scoring import Result
from cvcore.scoring.fold_predictions import ratio
from cvcore.words import counted

MOST_ROWS = 200
MOST_COLUMNS = 30
CALIBRATION_BINS = 10
LEAST_IN_BIN = 10
"""A band of probability with fewer rows joins its neighbour: the share of two rows is noise."""


@cached
def confusion(result: Result, model: str | None = None) -> np.ndarray:
    """Test rows by actual class (down) and predicted class (across)."""
    by_fold = result.run(model).by_fold
    cells = by_fold.actual.astype(np.int64) * by_fold.n_classes + by_fold.predicted
    return np.bincount(cells, minlength=by_fold.n_classes**2).reshape(by_fold.n_classes, -1)


@cached
def curves(result: Result, model: str | None = None) -> dict[int, pd.DataFrame]:
    """Per scored class, `recall`, `false_alarms` and `precision` as the cut-off falls. Empty without a ranking."""
    by_fold = result.run(model).by_fold.pooled
    if by_fold.ranking is None:
        return {}
    found = {}
    for each, counts in zip(by_fold.scored_classes, by_fold.rank_counts, strict=True):
        tp, fp = counts.true_positives, counts.false_positives
        if tp[-1] and fp[-1]:
            kept = points_to_draw(tp, fp)
            shares = {"recall": tp / tp[-1], "false_alarms": fp / fp[-1], "precision": tp / (tp + fp)}
            found[each] = pd.DataFrame({name: values[kept] for name, values in shares.items()})
    return found


@cached
def calibration(result: Result, model: str | None = None) -> pd.DataFrame | None:
    """By band of probability: the chance `said`, the share that `came_true`, and the `rows`.

    It is the chance of the positive class or, with many classes, of the class predicted.
    """
    by_fold = result.run(model).by_fold
    if by_fold.probabilities is None:
        return None
    about = by_fold.predicted if by_fold.positive is None else np.full_like(by_fold.predicted, by_fold.positive)
    said = by_fold.probabilities[np.arange(len(about)), about]
    # The chances of a rare class all lie near 0, so the bands span only what nearly all rows reach.
    span = np.quantile(said, 0.99) or 1
    band = np.minimum((said / span * CALIBRATION_BINS).astype(int), CALIBRATION_BINS - 1)
    for each in range(CALIBRATION_BINS - 1, 0, -1):
        if np.count_nonzero(band == each) < LEAST_IN_BIN:
            band[band == each] = each - 1
    rows = np.bincount(band)
    shares = {
        "said": ratio(np.bincount(band, said), rows),
        "came_true": ratio(np.bincount(band, by_fold.actual == about), rows),
    }
    return pd.DataFrame(shares | {"rows": rows})[rows > 0]


def _wrongness(result: Result, model: str | None, entries: slice) -> np.ndarray:
    """Return a number per prediction: positive for a mistake, and larger for a worse or more confident one."""
    by_fold = result.run(model).by_fold
    actual, predicted = by_fold.actual[entries], by_fold.predicted[entries]
    if not by_fold.n_classes:
        return np.abs(actual - predicted)
    wrong = (actual != predicted).astype(float)
    if by_fold.ranking is None:
        return wrong
    ranking, place = by_fold.ranking[entries], np.arange(len(actual))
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


def _span(result: Result, folds: range) -> slice:
    return slice(result.splits.offsets[folds.start], result.splits.offsets[folds.stop])


def fold_rows(result: Result, model: str | None, folds: int | range) -> pd.DataFrame:
    """Return the test rows of one fold, or of a run of folds, mistakes first."""
    folds = as_range(folds)
    span = _span(result, folds)
    rows = _described(result, model, span.start + _worst_first(_wrongness(result, model, span), MOST_ROWS))
    return rows.drop(columns="Fold") if len(folds) == 1 else rows


def fold_in_words(result: Result, model: str | None, metric: str | None, folds: int | range) -> str:
    """Return the size and score of one fold, or of one of the board's `band_folds`."""
    splits, score, folds = result.splits, result.score(model, metric), as_range(folds)
    span = _span(result, folds)
    tested = int(span.stop - span.start)
    if len(folds) == 1:
        value = score.folds[folds.start]
        words = f"Trained on {counted(int(splits.train_sizes[folds.start]), 'row')} and tested on {tested:,}"
    else:
        value = band_scores(result, result.name(model), score.metric.key)[band_folds(splits).index(folds)]
        words = f"These {len(folds):,} folds tested {counted(tested, 'row')}"
    if result.problem.task == "classification":
        words += f", with {counted(int(np.count_nonzero(_wrongness(result, model, span))), 'mistake')}"
    why = f", since {score.metric.undefined}" if np.isnan(value) and score.metric.undefined else ""
    cut = f" The first {MOST_ROWS} rows are shown, worst first." if tested > MOST_ROWS else ""
    return f"{words}. {score.metric.title}: {score.metric.format(value)}{why}.{cut}"


def _described(result: Result, model: str | None, entries: np.ndarray) -> pd.DataFrame:
    problem, splits, by_fold = result.problem, result.splits, result.run(model).by_fold
    rows, stored = splits.test_rows[entries], result.predictions_of(model, entries)
    place = problem.table.frame.index.get_indexer(problem.X.index[rows])
    columns = {
        "Row": problem.table.row_numbers.to_numpy()[place],
        "Fold": [splits.number(fold) for fold in stored.fold],
        "Actual": stored.actual,
        "Predicted": stored.predicted,
    }
    if not by_fold.n_classes:
        # More digits than three of the usual miss would be false precision.
        usual = np.median(np.abs(by_fold.predicted - by_fold.actual)) or 1e-12
        digits = max(2 - int(np.floor(np.log10(usual))), 0)
        columns["Predicted"] = stored.predicted.round(digits)
        columns["Miss"] = (stored.predicted - stored.actual).round(digits)
    else:
        columns["Outcome"] = np.where(stored.actual == stored.predicted, "right", "wrong")
        if by_fold.probabilities is not None:
            columns["Confidence"] = by_fold.probabilities[entries].max(axis=1, initial=0)
    others = [i for i, name in enumerate(problem.table.frame.columns) if name != problem.target][:MOST_COLUMNS]
    values = problem.table.frame.iloc[place, others].reset_index(drop=True)
    return pd.DataFrame(columns).join(values.rename(columns={name: f"{name} (column)" for name in columns}))
