"""How often comparisons see a difference that is not there, and what the best of many scores on pure noise.

python -m benchmarks.comparisons [--seed 500000] [--replicates 100]
"""

import argparse
from dataclasses import replace

import numpy as np
import pandas as pd

import cvcore
from cvcore import Model, Problem, Result, techniques
from cvcore.runtime.work import inside_task
from cvcore.scoring import BASELINE, beats_baseline, corrected_best
from cvcore.techniques import Technique

ROWS = 100
WIDTH = 3
GROUPS = 20
RIVALS = 10
TECHNIQUES = [
    techniques.StratifiedKFold(10),
    techniques.StratifiedKFold(5, repeats=3),
    techniques.LeaveOneOut(),
    techniques.HoldOut(0.25),
    techniques.GroupKFold(10),
    techniques.TimeOrdered(5),
    techniques.Bootstrap(10),
]
LEARNERS = {
    "classification": [Model("logistic"), Model("knn", n_neighbors=1)],
    "regression": [Model("ridge"), Model("knn", n_neighbors=1)],
}
_BLANK = pd.DataFrame(np.eye(WIDTH + 1)).add_prefix("x").assign(y=np.arange(WIDTH + 1) % 2)
_TEMPLATES = {
    task: cvcore.define_problem(_BLANK, "y", task=task, features=list(_BLANK)[:WIDTH], groups=False, time=False)
    for task in ("classification", "regression")
}


def equals(task: str, count: int, signal: float, grouped: bool, seed: int) -> list[Problem]:
    """One target (40% positive), and several sets of features that tell equally much about it."""
    random, template = np.random.default_rng(seed), _TEMPLATES[task]
    values, groups = random.normal(size=(ROWS, count * WIDTH + 1)), np.arange(ROWS) % GROUPS
    if grouped:
        values = (values + random.normal(size=values.shape)[groups]) / 2**0.5
    y = signal * values[:, :-1:WIDTH].sum(axis=1) + values[:, -1]
    if task == "classification":
        y = (y > 0.25 * (1 + count * signal**2) ** 0.5).astype(int)
    shared = replace(template, y=pd.Series(y), groups=pd.Series(groups, name="group") if grouped else None)
    return [
        replace(shared, X=pd.DataFrame(X, columns=template.X.columns), key=random.bytes(16).hex())
        for X in np.split(values[:, :-1], count, axis=1)
    ]


def contest(model: Model, task: str, technique: Technique, seed: int, count: int, signal: float) -> Result:
    """One model on each set of features, on the same folds."""
    problems = equals(task, count, signal, isinstance(technique, techniques.GroupKFold), seed)
    results = [cvcore.evaluate(problem, model, technique, seed) for problem in problems]
    runs = {f"rival {place}": result.run() for place, result in enumerate(results)}
    return replace(results[0], runs=runs | {BASELINE: results[0].run(BASELINE)})


def false_alarms(technique: Technique, seeds: range) -> tuple[pd.Series, pd.Series]:
    """By model and metric, the share of tables on which equals are told apart, and on which noise shows skill."""
    rows = []
    for task, models in LEARNERS.items():
        for model in models:
            for seed in seeds:
                pair, noise = contest(model, task, technique, seed, 2, 1), contest(model, task, technique, seed, 1, 0)
                for metric in pair.metrics:
                    p_value = cvcore.compare(pair, metric).p_value[0]
                    rows.append((model.key, metric, p_value < 0.05, beats_baseline(noise, metric=metric)))
    rates = pd.DataFrame(rows, columns=["model", "metric", "apart", "skill"]).groupby(["model", "metric"]).mean()
    return rates.apart, rates.skill


def best_of_noise(model: Model, metric: str, seeds: range) -> pd.DataFrame:
    results = (contest(model, "classification", TECHNIQUES[0], seed, RIVALS, 0) for seed in seeds)
    bests = [corrected_best(result, metric) for result in results]
    return pd.DataFrame({"own": [best.estimate for best in bests], "corrected": [best.corrected for best in bests]})


def report(seeds: range) -> None:
    print(
        "| Technique | Equals told apart: mean | Worst | Noise beats the baseline: mean | Worst |\n" + "|---" * 5 + "|"
    )
    for technique in TECHNIQUES:
        cells = [
            f"{rates.mean():.1%} | {rates.max():.1%} ({', '.join(rates.index[rates.argmax()])})"
            for rates in false_alarms(technique, seeds)
        ]
        print(f"| {technique.name.capitalize()} | {' | '.join(cells)} |", flush=True)
    print("\n| Model | Metric | Winner's own score | Corrected |\n" + "|---" * 4 + "|")
    for model in LEARNERS["classification"]:
        for metric in ("balanced_accuracy", "roc_auc"):
            scores = best_of_noise(model, metric, seeds)
            cells = [f"{scores[column].mean():.3f} ± {scores[column].sem():.3f}" for column in scores]
            print(f"| {model.key} | {metric} | {' | '.join(cells)} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=500_000)
    parser.add_argument("--replicates", type=int, default=100)
    options = parser.parse_args()
    inside_task.set(True)  # fits this small are quicker here than in workers
    report(range(options.seed, options.seed + options.replicates))
