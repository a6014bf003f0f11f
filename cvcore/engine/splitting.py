"""Making folds where that can be cancelled, and problems light enough to send to a worker."""

from dataclasses import replace

import pandas as pd

from cvcore.diagnostics.evidence import Evidence
from cvcore.problem import Problem
from cvcore.runtime.jobs import current_job
from cvcore.runtime.tasks import run_tasks
from cvcore.tables import Table
from cvcore.techniques import Given, Splits, Technique

LONG_SPLIT = 3_000_000
"""Rows times folds, from which splitting can take a second."""


def split(technique: Technique, problem: Problem, seed: int) -> Splits:
    job = current_job()
    if not job or isinstance(technique, Given) or len(problem.y) * technique.fits(problem) < LONG_SPLIT:
        return technique.split(problem, seed)
    (splits,) = run_tasks(technique.split, featureless(problem), [seed])
    job.advance(0)  # the fits are still to come
    return splits


def detached(problem: Problem) -> Problem:
    """Return the problem without the table that it was made from, which no fit reads."""
    return replace(problem, table=Table(pd.DataFrame(), "", b""), evidence=Evidence())


def featureless(problem: Problem) -> Problem:
    """Return the problem without its table or features, which the catalogue's techniques do not read."""
    return replace(detached(problem), X=problem.X.iloc[:, :0])
