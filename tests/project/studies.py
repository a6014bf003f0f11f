"""Generated tables, and a result of every kind that a project must hold."""

import io

import numpy as np
import pandas as pd

import cvcore
from cvcore import Model, Tuned, define_problem, evaluate, steps, techniques
from cvcore.studies.subsample import subsample


def visits():
    """A file with a title, day-first dates, a decimal comma, a code for missing, and two spellings of a label."""
    random = np.random.default_rng(0)
    patient = np.repeat(np.arange(20), 6)
    level = random.normal(size=20)[patient]
    dose = (50 + 9 * level + random.normal(size=120)).round(2)
    frame = pd.DataFrame(
        {
            "visit_id": [f"Secret{p:02}_{n % 6}" for n, p in enumerate(patient)],
            "seen": [f"{1 + n % 12:02}/{1 + n // 12:02}/21" for n in random.permutation(120)],
            "dose": np.where(np.arange(120) % 11, dose, -200),
            "pulse": (70 + 8 * random.normal(size=20)[patient] + random.normal(size=120)).round(1),
            "ward": random.choice(["Hidden north", "hidden north", "Hidden south"], 120, p=[0.45, 0.05, 0.5]),
            "part": [f"fold{p % 3}" for p in patient],
            "outcome": np.where(level + random.normal(size=120) > 0, "ill", "well"),
        }
    )
    frame.loc[7, "outcome"] = None
    return b"Clinic export\n" + frame.to_csv(index=False, sep=";", decimal=",").encode()


def read(content, **overrides):
    return cvcore.read_table(io.BytesIO(content), name="visits.csv", **overrides)


def of_visits():
    table, folds = read(visits()), techniques.GroupKFold(3)
    problem = define_problem(table, "outcome")
    models = [Model("logistic", steps=[steps.SelectBest(2)]), "svm", Tuned("tree", max_depth=[1, 2], inner=2)]
    as_number = define_problem(read(visits(), missing={"dose": []}), "pulse", groups=False, use={"ward": False})
    return {
        "grouped": evaluate(problem, models, folds, seed=3),
        "subsample": evaluate(subsample(as_number, 60), "ridge", techniques.Bootstrap(3), interval="corrected_t"),
        "own split": evaluate(define_problem(table, "outcome", folds="part"), "tree"),
    }


def of_sales():
    random = np.random.default_rng(1)
    months = np.tile(np.arange(1, 37), 2)
    sales = 100 + months + 9 * np.sin(months * np.pi / 6) + random.normal(size=72)
    frame = pd.DataFrame({"store": np.repeat(["Hidden A", "Hidden B"], 36), "month": months, "sales": sales})
    return {"forecast": evaluate(define_problem(frame, "sales", time="month"), "ridge", techniques.TimeOrdered(3))}


def of_counts():
    frame = pd.MultiIndex.from_product([["a", "b", "c"], [True, False]], names=["deck", "lived"]).to_frame(index=False)
    problem = define_problem(frame.assign(n=[20, 5, 9, 14, 3, 30]), "lived", counts="n")
    return {"frequencies": evaluate(problem, "logistic", techniques.KFold(3))}


def of_predictions():
    random = np.random.default_rng(2)
    p = random.random(60).round(3)
    frame = pd.DataFrame({"y": (random.random(60) < p) * 1, "p": p, "fold": np.arange(60) % 3})
    frame.index = pd.Index([f"Secret{n}" for n in range(60)], name="case")
    return {"imported": cvcore.from_predictions(frame, actual="y", probability="p", fold="fold")}
