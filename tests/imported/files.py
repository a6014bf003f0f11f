"""Small tables, and their predictions as other tools save them."""

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict

ROWS = np.arange(150)


def cases(classes=("no", "yes"), **columns):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(len(ROWS), 3)), columns=list("abc"))
    signal = frame.a + random.normal(size=len(ROWS))
    y = pd.qcut(signal, len(classes), labels=False).map(dict(enumerate(classes))) if classes else signal
    return frame.assign(y=y, **columns)


def out_of_fold(classes=("no", "yes")):
    """y, fold, and the probability p of the second class."""
    frame = cases(classes, fold=ROWS % 5 + 1)
    made = cross_val_predict(
        LogisticRegression(), frame[list("abc")], frame.y, cv=PredefinedSplit(frame.fold), method="predict_proba"
    )
    return frame[["y", "fold"]].assign(p=made[:, 1])


def as_tools_save_them():
    y, fold, p = (column for _, column in out_of_fold().items())
    label, named = np.where(p > 0.5, "yes", "no"), [f"Fold{n:02}" for n in fold]
    files = {
        "plain": {"y": y, "p": p, "fold": fold},
        "scikit-learn": {"fold": fold - 1, "y_true": (y == "yes") * 1, "y_pred": (p > 0.5) * 1, "y_proba": p},
        "kaggle": {"id": ROWS + 1000, "target": y == "yes", "oof": p, "kfold": fold - 1},
        "caret": {"pred": label, "obs": y, "no": 1 - p, "yes": p, "rowIndex": ROWS + 1, "k": 5, "Resample": named},
        "tidymodels": {".pred_class": label, ".pred_no": 1 - p, ".pred_yes": p, "id": named, ".row": ROWS + 1}
        | {"churn": y, ".config": "Preprocessor1_Model1"},
        "Orange": {**cases(()).drop(columns="y"), "churn": y, "Tree": label}
        | {"Tree (no)": 1 - p, "Tree (yes)": p, "Fold": fold},
        "PyCaret": {**cases(()).drop(columns="y"), "churn": y, "fold": fold}
        | {"prediction_label": label, "prediction_score": np.maximum(p, 1 - p)},
        "named model": {"region": np.array(list("NESW"))[ROWS % 4], "fold": fold, "y_true": y, "prob_xgb": p},
        "mlr3": {
            "row_ids": ROWS + 1,
            "truth": y,
            "response": label,
            "prob.no": 1 - p,
            "prob.yes": p,
            "iteration": fold,
        },
    }
    return {tool: pd.DataFrame(columns).iloc[np.argsort(fold, kind="stable")] for tool, columns in files.items()}
