"""Could the score be chance? The same test, run again with the target cut loose from the features."""

from dataclasses import dataclass, replace

import numpy as np

from cvcore.analysis.wording import p_in_words
from cvcore.display import Concluded
from cvcore.engine import predict
from cvcore.errors import InputError, public
from cvcore.problem import Problem
from cvcore.problem.problem import Structure
from cvcore.runtime.jobs import parts
from cvcore.runtime.progress import with_progress
from cvcore.scoring import Metric, Result
from cvcore.scoring.comparison import SIGNIFICANT
from cvcore.settings import Setting
from cvcore.studies.scope import Scope
from cvcore.techniques.grouped import group_codes
from cvcore.techniques.time_ordered import time_steps

PERMUTATIONS = Setting("Permutations", 99, low=19, high=10_000)
METHODS = {
    "independent": "The target was shuffled among the rows.",
    "groups": "Whole groups swapped their targets, so related rows stayed alike.",
    "time": "The target was slid along in time, so its trends and cycles stayed.",
}


@dataclass(frozen=True, eq=False, repr=False)
class PermutationTest(Concluded):
    metric: Metric
    score: float
    chance_scores: np.ndarray
    p_value: float
    conclusion: str
    notes: tuple[str, ...]


def permutation_test_fits(result: Result, model: str | None = None, permutations: int = PERMUTATIONS.default) -> int:
    """Return how many fits `permutation_test` takes with these arguments."""
    scope = Scope.of(result, model, None)
    return scope.fits(scope.technique.fits(scope.problem) * (permutations + 1))


@public
@with_progress("Shuffling the target")
def permutation_test(
    result: Result, model: str | None = None, metric: str | None = None, permutations: int = PERMUTATIONS.default
) -> PermutationTest:
    """Measure how often a target with no link to the features scores as well.

    Parameters
    ----------
    result : Result
    model : str, optional
        One of `result.models`; by default the first.
    metric : str, optional
        By default, `lead_metric(result)`.
    permutations : int
        How many times the target is shuffled.

    Returns
    -------
    PermutationTest
        With the real `score`, the `chance_scores`, a `p_value` and a `conclusion`.
    """
    PERMUTATIONS.check("permutations", permutations)
    scope = Scope.of(result, model, metric)
    random = np.random.default_rng(scope.seed)
    scores = np.array([_chance(scope, random) if i else _estimate(scope) for i in parts(range(permutations + 1))])
    score, chance = float(scores[0]), scores[1:][np.isfinite(scores[1:])]
    if np.isnan(score) or not len(chance):
        raise InputError(f"{scope.metric.title} is undefined for these folds. Choose another metric or technique.")
    as_good = (scope.metric.sign * chance >= scope.metric.sign * score) | np.isclose(chance, score, rtol=1e-9, atol=0)
    matched = int(as_good.sum())
    p_value = (matched + 1) / (len(chance) + 1)
    verdict = "It is unlikely to be chance" if p_value <= SIGNIFICANT else "It could be chance"
    conclusion = (
        f"{verdict}: {f'{matched:,}' if matched else 'none'} of {len(chance):,} runs with a scrambled target "
        f"did as well as its {scope.metric.format(score)} ({p_in_words(p_value)})."
    )
    notes = (METHODS[scope.structure], *scope.notes)
    if lost := permutations - len(chance):
        notes += (f"{lost:,} of the scrambled targets could not be fitted or scored.",)
    return PermutationTest(scope.metric, score, chance, p_value, conclusion, notes)


def _estimate(scope: Scope) -> float:
    splits = scope.splits()
    return scope.score(splits, predict(scope.problem, splits, [scope.learner], scope.seed)[0]).estimate


def _chance(scope: Scope, random: np.random.Generator) -> float:
    """Return the score with a permuted target, or NaN. The folds are made again, as stratified ones depend on it."""
    problem = scope.problem
    y = problem.y.iloc[donors(problem, scope.structure, random)].set_axis(problem.y.index)
    scrambled = replace(problem, y=y, key=f"{problem.key}/{random.integers(2**62)}")
    if len(scrambled.classes) < len(problem.classes):
        return np.nan
    try:
        return _estimate(replace(scope, problem=scrambled))
    except InputError:
        return np.nan


def donors(problem: Problem, structure: Structure, random: np.random.Generator) -> np.ndarray:
    """Return, for each row, the row whose target it gets."""
    n_rows = len(problem.y)
    if structure == "independent":
        return random.permutation(n_rows)
    sources = np.arange(n_rows)
    if structure == "time":
        steps = time_steps(problem)
        dated = np.argsort(steps, kind="stable")[np.sum(steps < 0) :]
        sources[dated] = np.roll(dated, random.integers(1, len(dated)))
        return sources
    codes = group_codes(problem)
    sizes = np.bincount(codes)
    starts = np.cumsum(sizes) - sizes
    takers, givers = np.argsort(codes, kind="stable"), np.lexsort([random.random(n_rows), codes])
    partner = random.permutation(len(sizes))[codes[takers]]
    # A smaller partner's targets are handed out more than once.
    sources[takers] = givers[starts[partner] + (np.arange(n_rows) - starts[codes[takers]]) % sizes[partner]]
    return sources
