"""How much of a score is down to the technique, and to its random splits."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from cvcore import techniques
from cvcore.display import Concluded
from cvcore.errors import InputError, public
from cvcore.evaluation.training import training_score
from cvcore.runtime.jobs import parts
from cvcore.runtime.progress import with_progress
from cvcore.scoring import Metric, Result
from cvcore.settings import Setting
from cvcore.studies.scope import Scope
from cvcore.techniques import Technique
from cvcore.techniques.grouped import group_codes

SEEDS = Setting("Seeds", 20, low=2, high=200)
MOST_LEFT_OUT = 2_000
"""Leaving out each row or group in turn is tried up to this many of them."""
TRAINING = "Its own training rows"


@dataclass(frozen=True, eq=False, repr=False)
class TechniqueComparison(Concluded):
    metric: Metric
    scores: pd.DataFrame
    """technique, seed, score."""
    table: pd.DataFrame
    """technique, mean, low, high (over seeds), fits, seconds (for one seed), fair (whether it suits these rows)."""
    conclusion: str
    notes: tuple[str, ...]


def compare_techniques_fits(result: Result, model: str | None = None, seeds: int = SEEDS.default) -> int:
    """Return how many fits `compare_techniques` takes with these arguments."""
    scope = Scope.of(result, model, None)
    return scope.fits(sum(each.fits(scope.problem) * runs for each, runs, _ in _techniques_to_try(scope, seeds)))


@public
@with_progress("Comparing techniques")
def compare_techniques(
    result: Result, model: str | None = None, metric: str | None = None, seeds: int = SEEDS.default
) -> TechniqueComparison:
    """Score one model under every technique that applies, to see whether the technique changes the answer.

    Parameters
    ----------
    result : Result
    model : str, optional
        One of `result.models`; by default the first.
    metric : str, optional
        By default, `lead_metric(result)`.
    seeds : int
        How many shuffles each technique gets, at most.

    Returns
    -------
    TechniqueComparison
        With a `table` that has a row for each technique, the `scores` by seed, and a `conclusion`.
    """
    scope = Scope.of(result, model, metric)
    to_try, notes = _techniques_to_try(scope, seeds), list(scope.row_notes)
    own = training_score(result, result.name(model), scope.metric.key).estimate
    scores = [(TRAINING, scope.seed, own)]
    rows = [(TRAINING, own, own, own, 1, result.run(model).predictions.seconds / len(result.splits), False)]
    for technique, runs, fair in parts(to_try, [each.fits(scope.problem) * runs for each, runs, _ in to_try]):
        try:
            found, seconds = scope.over_seeds(technique, runs)
        except InputError as error:
            notes.append(f"{technique.title} is left out. {error}")
            continue
        drawn = [(technique.title, scope.seed + i, each.estimate) for i, each in enumerate(found)]
        if values := [value for _, _, value in drawn if np.isfinite(value)]:
            scores += drawn
            fits = scope.fits(technique.fits(scope.problem))
            rows.append((technique.title, float(np.mean(values)), min(values), max(values), fits, seconds, fair))
        else:
            notes.append(f"{technique.title} is left out. {found[0].note}")
    if len(result.problem.y) > MOST_LEFT_OUT:
        notes.append(f"Leave-one-out is tried on tables of up to {MOST_LEFT_OUT:,} rows.")
    table = pd.DataFrame(rows, columns=["technique", "mean", "low", "high", "fits", "seconds", "fair"])
    by_seed = pd.DataFrame(scores, columns=["technique", "seed", "score"])
    return TechniqueComparison(scope.metric, by_seed, table, _conclusion(table, scope), tuple(notes))


def _techniques_to_try(scope: Scope, seeds: int) -> list[tuple[Technique, int, bool]]:
    """Each technique, how many seeds make a difference to it, and whether it suits the rows."""
    SEEDS.check("seeds", seeds)
    problem, independent = scope.problem, scope.structure == "independent"
    k = min(10, len(problem.y) // 2)
    shuffled = [
        techniques.HoldOut(),
        techniques.KFold(k),
        techniques.StratifiedKFold(k),
        techniques.MonteCarlo(10),
        techniques.Bootstrap(10),
    ]
    to_try: list[tuple[Technique, int, bool]] = [(each, seeds, independent) for each in shuffled]
    if len(problem.y) <= MOST_LEFT_OUT:
        to_try.insert(3, (techniques.LeaveOneOut(), 1, independent))
    if problem.groups is not None and problem.groups.nunique() > 1:
        n_groups, fair = int(group_codes(problem).max()) + 1, scope.structure != "time"
        if n_groups > 2:
            to_try.append((techniques.GroupKFold(min(k, n_groups - 1), shuffle=True), seeds, fair))
        if n_groups <= MOST_LEFT_OUT:
            to_try.append((techniques.LeaveOneGroupOut(), 1, fair))
    if problem.time is not None or scope.structure == "time":
        to_try.append((techniques.TimeOrdered(), 1, scope.structure != "groups"))
    return to_try


def _conclusion(table: pd.DataFrame, scope: Scope) -> str:
    written, by_name = scope.metric.format, table.set_index("technique")
    single, folded = techniques.HoldOut.title, techniques.KFold.title
    sentences = []
    if scope.structure != "independent" and folded in by_name.index and table.fair.any():
        kept = "with related rows kept together" if scope.structure == "groups" else "when tested on later rows"
        honest, mixed = table[table.fair]["mean"].iloc[0], by_name["mean"][folded]
        sentences.append(f"It averages {written(honest)} {kept}, and {written(mixed)} with shuffled folds.")
    if {single, folded} <= set(by_name.index):
        one, many = by_name.loc[single], by_name.loc[folded]
        if written(one.low) == written(one.high):
            sentences.append(f"Every hold-out gives {written(one.low)}, whatever the seed.")
        else:
            sentences.append(
                f"By luck alone, one hold-out gives anything from {written(one.low)} to {written(one.high)}; "
                f"k-fold gives {written(many.low)} to {written(many.high)}."
            )
    sentences.append(f"On its own training rows it scores {written(by_name['mean'][TRAINING])}.")
    return " ".join(sentences[:2])
