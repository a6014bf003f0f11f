"""What caret, tidymodels, mlr3, scikit-learn's users and Foldwise call the columns of a file of predictions."""

import re
from collections.abc import Sequence

from cvcore.diagnostics.columns import Column, words_of
from cvcore.diagnostics.split_labels import label_text

TRUTHS = (
    *("y true", "truth", "ground truth", "obs", "actual", "actuals", "observed", "true", "y test", "y actual"),
    *("true label", "true class", "actual label", "actual class", "true value", "actual value", "y val"),
)
"""Names for the true values that an ordinary table seldom uses."""
TARGETS = ("y", "target", "label", "class", "outcome")
ROWS = ("row", "row index", "row id", "row ids", "row number", "index", "idx")
REPEATS = ("repeat", "repeats", "rep", "repetition")
ITERATIONS = ("iteration", "iter")
MODELS = ("model", "model name", "wflow id", "learner id", "learner", "estimator", "algorithm", "config")

PROBABILITY = frozenset({"prob", "probs", "proba", "probability", "probabilities"})
PREDICTION = frozenset({"pred", "preds", "predict", "predicted", "prediction", "predictions", "yhat", "hat", "oof"})
VAGUE = frozenset({"p", "score", "response"})
"""As often a measurement as a prediction."""
_FILLERS = frozenset({"y", "class", "label", "value", "cv", "positive", "pos", "x"})
_SAME_LABEL = {"true": "1", "false": "0"}


def plain_name(column: Column) -> str:
    return " ".join(words_of(column.name))


def label_key(label: object) -> str:
    """Return a text that is the same for 1, 1.0, "1" and True, and for "Yes" and "yes"."""
    text = label_text(label).strip().casefold()
    return _SAME_LABEL.get(text, text)


def class_named(name: str, labels: Sequence[object]) -> tuple[int | None, str]:
    """Return the position of the class that a column's name ends in, if any, and the rest of the name."""
    bare = name.casefold().rstrip(")]")
    spellings = [(place, text) for place, label in enumerate(labels) for text in _spellings(label)]
    for place, text in sorted(spellings, key=lambda each: -len(each[1])):
        rest = bare.removesuffix(text)
        joins_on = rest[-1:].isdigit() if text[0].isdigit() else rest[-1:].isalnum() and not name[len(rest) :].istitle()
        if rest != bare and not joins_on:
            return place, name[: len(rest)]
    return None, name


def _spellings(label: object) -> set[str]:
    """Return the ways a label is written in a column's name. R puts dots for other characters, others underscores."""
    text = label_text(label).casefold()
    texts = {text.rstrip(")]"), label_key(label), re.sub(r"\W", ".", text), re.sub(r"\W", "_", text)}
    return texts - {""}


def model_named(name: str) -> str:
    """Return what is left of a column's name without the words for a prediction: "rf" for "rf_pred_proba"."""
    known = PROBABILITY | PREDICTION | VAGUE | _FILLERS
    return "_".join(piece for piece in re.split(r"[\W_]+", name) if piece and not known.issuperset(words_of(piece)))
