"""What the number of folds does to the score, its spread and its cost."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from cvcore.analysis.wording import fit_time, gap_in_words
from cvcore.display import Concluded
from cvcore.errors import InputError, public
from cvcore.runtime.jobs import parts
from cvcore.runtime.progress import with_progress
from cvcore.scoring import Metric, Result
from cvcore.studies.scope import Scope
from cvcore.studies.technique_comparison import MOST_LEFT_OUT, SEEDS
from cvcore.techniques import GroupKFold, KFold, LeaveOneGroupOut, LeaveOneOut, Technique, TimeOrdered
from cvcore.techniques.structure import units_of
from cvcore.words import listed

STEPS = (2, 3, 5, 10, 20, 50)
SWEEP_SEEDS = 10
MORE_FOLDS = {
    "independent": "The folds are shuffled. More of them train on more rows, and cost more.",
    "groups": "The folds keep groups together. More of them train on more rows, and cost more.",
    "time": "The folds follow time. More of them test shorter periods, so the model looks less far ahead.",
}


@dataclass(frozen=True, eq=False, repr=False)
class Sweep(Concluded):
    metric: Metric
    table: pd.DataFrame
    """k, estimate, low, high (over seeds), fold_sd, training_rows, fits, seconds (for one seed)."""
    conclusion: str
    notes: tuple[str, ...]

    def in_words(self) -> pd.DataFrame:
        table, written = self.table, self.metric.format
        ends = zip(table.low, table.high, strict=True)
        seeds = [f"{written(low)} to {written(high)}" if low < high else written(low) for low, high in ends]
        columns = {
            "Folds (k)": table.k.map("{:,}".format),
            "Training rows": table.training_rows.map("{:,}".format),
            self.metric.title: table.estimate.map(written),
            "Over seeds": seeds,
            "Spread between folds (SD)": table.fold_sd.map(lambda spread: gap_in_words(spread, self.metric)),
            "Fitting time": table.seconds.map(fit_time),
        }
        return pd.DataFrame(columns)


def sweep_k_fits(result: Result, model: str | None = None, seeds: int = SWEEP_SEEDS) -> int:
    """Return how many fits `sweep_k` takes with these arguments."""
    scope = Scope.of(result, model, None)
    return scope.fits(sum(k * runs for k, _, runs in _steps(scope, seeds)))


@public
@with_progress("Trying numbers of folds")
def sweep_k(result: Result, model: str | None = None, metric: str | None = None, seeds: int = SWEEP_SEEDS) -> Sweep:
    """Measure how the score depends on the number of folds, from two to one per row or group.

    Parameters
    ----------
    result : Result
    model : str, optional
        One of `result.models`; by default the first.
    metric : str, optional
        By default, `lead_metric(result)`.
    seeds : int
        How many shuffles each number of folds gets, at most.

    Returns
    -------
    Sweep
        With a `table` of the score for each number, and a `conclusion`.
    """
    scope = Scope.of(result, model, metric)
    steps, notes, rows = _steps(scope, seeds), [MORE_FOLDS[scope.structure], *scope.row_notes], []
    for k, technique, runs in parts(steps, [k * runs for k, _, runs in steps]):
        try:
            scores, seconds = scope.over_seeds(technique, runs)
        except InputError as error:
            notes.append(f"k = {k:,} is left out. {error}")
            continue
        values = pd.Series([each.estimate for each in scores])
        spread = pd.DataFrame([each.folds for each in scores]).std(axis=1).mean()
        size = round(scores[0].splits.train_sizes.mean())
        rows.append((k, values.mean(), values.min(), values.max(), spread, size, scope.fits(k), seconds))
    if not rows:
        raise InputError(notes[-1] if steps else "There are too few distinct times for two folds. Add rows.")
    if scope.structure != "time" and _most_folds(scope) > MOST_LEFT_OUT:
        notes.append(f"The sweep stops at {STEPS[-1]} folds: going to the end would take {_most_folds(scope):,}.")
    table = pd.DataFrame(rows, columns=["k", "estimate", "low", "high", "fold_sd", "training_rows", "fits", "seconds"])
    return Sweep(scope.metric, table, _conclusion(table, scope.metric), tuple(notes))


def _most_folds(scope: Scope) -> int:
    return int(units_of(scope.problem, scope.structure).max()) + (scope.structure != "time")


def _steps(scope: Scope, seeds: int) -> list[tuple[int, Technique, int]]:
    """Each k, its technique, and how many seeds make a difference to it."""
    SEEDS.check("seeds", seeds)
    most = _most_folds(scope)
    if scope.structure == "time":
        # One fold per time would start from a single time's rows, which tells nothing about k.
        return [(k, TimeOrdered(k), 1) for k in STEPS if k <= most]
    grouped = scope.structure == "groups"
    steps: list[tuple[int, Technique, int]] = [
        (k, GroupKFold(k, shuffle=True) if grouped else KFold(k), seeds) for k in STEPS if k < most
    ]
    if most <= MOST_LEFT_OUT:
        steps.append((most, LeaveOneGroupOut() if grouped else LeaveOneOut(), 1))
    return steps


def _conclusion(table: pd.DataFrame, metric: Metric) -> str:
    usual = int(np.abs(table.k - 10).argmin())
    shown = table.iloc[sorted({0, usual, len(table) - 1})]
    scores = listed(f"{metric.format(row.estimate)} with {row.k:,} folds" for row in shown.itertuples())
    return f"It averages {scores}, training on {listed(map('{:,}'.format, shown.training_rows))} rows."
