"""Rows repeat, or were made from other rows, more often than chance would have them."""

import numpy as np
import pandas as pd

from cvcore.checks.case import Case
from cvcore.checks.finding import Answer, Finding
from cvcore.checks.own_split import rows_seen_before
from cvcore.diagnostics.evidence import Copies
from cvcore.diagnostics.interpolation import may_have_missed
from cvcore.diagnostics.thresholds import MADE_SHARE, MANY_VALUES
from cvcore.words import counted, listed, quoted


def check(case: Case) -> Finding | None:
    problem, copies = case.problem, case.problem.evidence.copies
    if (made := problem.evidence.interpolated) is not None:
        return _interpolated(case, made)
    if not copies:
        return None
    kept = case.keeps_together(copies)
    title, evidence = _described(case, copies)
    if case.has_own_split and not kept:
        seen = len(rows_seen_before(case, copies.labels))
        title = counted(seen, "test row has", "test rows have") + " a copy among the training rows"
    evidence += (
        " They are kept together, so no row is tested on a model that has seen it."
        if kept
        else " Some rows are tested on a model that has trained on their copy."
    )
    if kept and _betray_oversampling(case, copies):
        evidence += (
            " But the classes are exactly even and only one has copies, as after oversampling (SMOTE) and rounding."
            " If so, blends remain and flatter the score: use the file from before it was oversampled."
        )
        return Finding(title, "flatters", evidence, answers=(Answer("See the table", view="table"),))
    if kept and (problem.evidence.entity or problem.structure == "time" or problem.grouped_by_area):
        # The question about entities, time or place settles the folds.
        return Finding(title, "handled", evidence, answers=(Answer("See the table", view="table"),))
    together = f"with {'runs' if copies.kind == 'runs' else 'copies'} kept together"
    mixed = "with shuffled folds" if kept else case.these_folds
    answers = (
        Answer("Copies of one case", together, {"groups": None}, "recommended", current=kept),
        Answer("Separate cases", mixed, {"groups": False}, "recommended", current=not kept),
    )
    which = "identical" if copies.kind == "exact" else "such"
    question = f"Are {which} rows copies of one case, or separate cases that match?"
    return Finding(title, "handled" if kept else "flatters", evidence, (), question, answers)


def _betray_oversampling(case: Case, copies: Copies) -> bool:
    """Return whether one of several equal classes has all the copies, yet too few for copying to have filled it."""
    problem = case.problem
    if problem.task != "classification" or np.ptp(case.class_sizes):
        return False
    repeated = problem.y[copies.labels.loc[problem.X.index].duplicated()]
    return repeated.nunique() == 1 and MANY_VALUES <= len(repeated) < MADE_SHARE * len(problem.y)


def _described(case: Case, copies: Copies) -> tuple[str, str]:
    """Return the finding's title and its first sentence."""
    if copies.kind == "runs":
        evidence = "Each row is much like the one before it, as with overlapping windows of a recording."
        return f"Rows come in {copies.distinct:,} runs", evidence
    if copies.kind == "near":
        title = counted(copies.surplus, "row is a near-copy", "rows are near-copies")
        return title, "Some rows lie far closer to another than chance allows, and have much the same target."
    differing = [quoted(name) for name in case.problem.features if name not in copies.columns]
    apart = f", apart from {listed(differing)}" if differing else ""
    title = counted(copies.surplus, "row is a copy", "rows are copies")
    return title, f"Only {copies.distinct:,} of the {len(copies.labels):,} rows are distinct{apart}."


def _interpolated(case: Case, made: pd.Index) -> Finding:
    problem = case.problem
    left_out = problem.overrides.get("groups") is not False
    more = may_have_missed(problem.table.frame[list(problem.features)], made, len(problem.classes))
    if not left_out:
        consequence = "Rows are tested on a model that has trained on blends of them."
    elif more:
        consequence = (
            "They are left out, but rounding hides such rows, so others probably remain and flatter the score. "
            "Use the file from before it was oversampled."
        )
    else:
        consequence = "They are left out of training and testing."
    without = "without the blends that were found" if more else "on the real rows"
    return Finding(
        f"{'At least ' if more else ''}{len(made):,} rows are blends of other rows",
        "handled" if left_out and not more else "flatters",
        f"Each lies on a straight line between two rows of its class, as after oversampling (SMOTE). {consequence}",
        question="Were these rows made from the others, or observed?",
        answers=(
            Answer("Made from the others", without, {"groups": None}, "recommended", current=left_out),
            Answer("Observed", "with the blends", {"groups": False}, "recommended", current=not left_out),
        ),
    )
