"""The time that Foldwise says a slow evaluation will take, beside the time that it takes."""

import argparse
import time

import numpy as np
import pandas as pd

import cvcore
from cvcore.engine.runner import warm_up
from cvcore.runtime.jobs import Job
from cvcore.studies.cost import estimate
from cvcore.techniques import KFold, LeaveOneOut, TimeOrdered

CASES = [
    ("forest", "classification", 8_000, KFold(10)),
    ("forest", "regression", 6_000, KFold(5)),
    ("boosting", "classification", 300_000, KFold(5)),
    ("tree", "regression", 100_000, KFold(10)),
    ("tree", "classification", 200_000, TimeOrdered(5)),
    ("svm", "classification", 20_000, KFold(5)),
    ("knn", "classification", 100_000, KFold(5)),
    ("logistic", "classification", 1_000_000, KFold(10, repeats=3)),
    ("tree", "classification", 1_200, LeaveOneOut()),
    (cvcore.Tuned("tree"), "classification", 8_000, KFold(5)),
]


def made_up(task: str, rows: int) -> cvcore.Problem:
    random = np.random.default_rng(0)
    X = random.normal(size=(rows, 20))
    signal = X[:, :5].sum(axis=1) + X[:, 5] * X[:, 6] + random.normal(size=rows)
    frame = pd.DataFrame(X).add_prefix("x").assign(y=signal > 0 if task == "classification" else signal)
    return cvcore.define_problem(frame, "y", task=task, groups=False, time=False)


def in_background(function, *arguments):
    """As the app runs it. Returns the value and the seconds."""
    started, job = time.perf_counter(), Job(lambda: function(*arguments))
    job.wait()
    if job.error:
        raise job.error
    return job.value, time.perf_counter() - started


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    warm_up()
    print("| Model | Rows × 20 columns | Technique | Pilot | Estimate | Actual | Estimate ÷ actual |")
    print("|---|--:|---|--:|--:|--:|--:|")
    for model, task, rows, technique in CASES:
        problem = made_up(task, rows)
        cost, pilot = in_background(estimate, problem, model, technique)
        result, actual = in_background(cvcore.evaluate, problem, model, technique)
        seconds = " | ".join(f"{each:.1f} s" for each in (pilot, cost.seconds, actual))
        print(
            f"| {result.title()}, {task} | {rows:,} | {technique.name} | {seconds} | {cost.seconds / actual:.2f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
