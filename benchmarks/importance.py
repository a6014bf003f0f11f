"""`cvcore.importance` beside scikit-learn's `permutation_importance`, on the same pipeline, folds and metric.

python -m benchmarks.importance
"""

from functools import partial

import numpy as np
from joblib import Parallel, delayed
from sklearn.base import clone
from sklearn.inspection import permutation_importance

import cvcore
from benchmarks.speed import duration, timed, times, verdict
from benchmarks.speed_cases import Case, synthetic
from cvcore import Model, Result, techniques
from cvcore.engine.runner import warm_up
from cvcore.scoring import METRICS

TARGET = 5
TEN = techniques.KFold(10)
CASES = [
    Case("importance", "1,000×200", partial(synthetic, 1_000, 200), Model("logistic"), TEN),
    Case("importance", "1,000×200", partial(synthetic, 1_000, 200), Model("ridge"), TEN),
    Case("importance", "1,000×200", partial(synthetic, 1_000, 200), Model("tree"), TEN),
    Case("importance", "2,000×(10+8)", partial(synthetic, 2_000, 10, 8, 3), Model("logistic"), TEN),
    Case("importance", "2,000×(10+8)", partial(synthetic, 2_000, 10, 8, 3), Model("lightgbm"), TEN),
]


def scikit_learn(result: Result) -> np.ndarray:
    """Return the mean loss per column, with five repeats and a fold to each core, on arrays where they will do."""
    X, y, scoring = result.problem.X, result.problem.outcomes, METRICS[cvcore.lead_metric(result)].sklearn_name
    numeric, pipeline = all(dtype.kind in "if" for dtype in X.dtypes), result.pipeline()

    def fold(train: np.ndarray, test: np.ndarray) -> np.ndarray:
        seen, unseen = (X.iloc[rows].to_numpy() if numeric else X.iloc[rows] for rows in (train, test))
        fitted = clone(pipeline).fit(seen, y[train])
        return permutation_importance(fitted, unseen, y[test], scoring=scoring, random_state=0).importances_mean

    return np.mean(Parallel(n_jobs=-1)(delayed(fold)(*pair) for pair in result.splits), axis=0)


def main() -> None:
    warm_up()
    print("| 10 folds | Model | Foldwise | scikit-learn | Ratio | Target | Correlation of losses | Extra MB, ours |")
    print("|---|---|--:|--:|--:|---|--:|--:|")
    for case in CASES:
        result = cvcore.evaluate(case.problem(), case.model, case.technique)
        ours = timed(partial(cvcore.importance, result), least_runs=2)
        theirs = timed(partial(scikit_learn, result))
        losses, ratio = (
            ours.value.table.set_index("column").loss[result.problem.X.columns],
            theirs.seconds / ours.seconds,
        )
        cells = (
            *(case.work, case.model.key, duration(ours.seconds), duration(theirs.seconds), times(ratio)),
            *(f"{TARGET}×, {verdict(ratio >= TARGET)}", f"{np.corrcoef(losses, theirs.value)[0, 1]:.2f}", ours.extra),
        )
        print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
