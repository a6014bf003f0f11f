"""Seeded tables, and the plain scikit-learn answer that results are held to."""

import numpy as np
import pandas as pd
from sklearn.base import clone

import cvcore


def messy_frame(task="classification", n_rows=60, seed=0, n_classes=2):
    """Missing numbers, missing and rare categories, a group and an unsorted time."""
    random = np.random.default_rng(seed)
    a, b = random.normal(size=(2, n_rows))
    colour = random.choice(["red", "green", "blue", "teal"], n_rows, p=[0.45, 0.3, 0.22, 0.03])
    signal = a - b + (colour == "red") + random.normal(size=n_rows)
    labels = np.array(["no", "yes", "maybe", "other"])[signal.argsort().argsort() * n_classes // n_rows]
    return pd.DataFrame(
        {
            "a": np.where(random.random(n_rows) < 0.15, np.nan, a),
            "colour": pd.Series(colour).mask(random.random(n_rows) < 0.1),
            "b": b * 1000 + 5e4,
            "count": random.integers(0, 4, n_rows),
            "site": random.choice(list("ABCDEF"), n_rows),
            "day": random.integers(0, 30, n_rows),
            "y": labels if task == "classification" else signal,
        }
    )


def messy_problem(task="classification", **options):
    frame = messy_frame(task, **options)
    features = ["a", "colour", "b", "count"]
    return cvcore.define_problem(frame, "y", task=task, features=features, groups="site", time="day")


def plain_problem(X, y, **options):
    """Every column as a feature, and rows taken as independent."""
    frame = pd.DataFrame(X).rename(columns=str)
    defaults = {"features": list(frame), "groups": False, "time": False}
    return cvcore.define_problem(frame.assign(y=y), "y", **defaults | options)


def assert_same_as_refit(result, model, tolerance=1e-7):
    """The central promise."""
    X, y = result.problem.X, result.problem.y
    stored = result.predictions_of(model)
    for fold, (train, test) in enumerate(result.splits):
        fitted = clone(result.pipeline(model)).fit(X.iloc[train], y.iloc[train])
        ours, predicted = stored[stored.fold == fold], fitted.predict(X.iloc[test])
        assert ours.row.tolist() == X.index[test].tolist()
        if result.problem.task == "regression":
            np.testing.assert_allclose(ours.predicted, predicted, rtol=tolerance, atol=tolerance)
            continue
        assert ours.predicted.tolist() == predicted.tolist()
        if hasattr(fitted, "predict_proba"):
            columns = [f"p({label})" for label in fitted.classes_]
            np.testing.assert_allclose(ours[columns], fitted.predict_proba(X.iloc[test]), atol=tolerance)


def customers(n_rows, seed=0):
    """Those on long contracts seldom leave, so a model that answers with the likelier class misses all who do."""
    random = np.random.default_rng(seed)
    contract = random.choice(["monthly", "one year", "two years"], n_rows)
    months = random.integers(1, 72, n_rows)
    chance = np.where(contract == "monthly", 0.95 - months / 120, 0.15)
    names = [f"C{seed}-{number:05}" for number in random.permutation(n_rows)]
    churn = np.where(random.random(n_rows) < chance, "Yes", "No")
    return pd.DataFrame({"customer_id": names, "contract": contract, "months": months, "churn": churn})
