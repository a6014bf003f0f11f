"""Everything that differs between the versions of scikit-learn that are supported, 1.9 and 1.10.

1.10 replaces logistic regression's `C` with `alpha = 1 / C`. Users say `C` on both.
"""

from numbers import Real
from typing import Any

from sklearn.linear_model import LogisticRegression

LOGISTIC_TAKES_ALPHA = hasattr(LogisticRegression(), "alpha")
LOGISTIC_PENALTY = "alpha" if LOGISTIC_TAKES_ALPHA else "C"
"""The parameter that sets logistic regression's penalty."""


def as_installed(kind: type, name: str, value: Any) -> tuple[str, Any]:
    """Return a parameter's name and value as the installed version of the estimator `kind` takes them."""
    if LOGISTIC_TAKES_ALPHA and kind is LogisticRegression and name == "C":
        # A value that is no C is passed on as it is, to be refused by name.
        return ("alpha", 1 / value) if isinstance(value, Real) and float(value) > 0 else (name, value)
    return name, value


def logistic_c(estimator: LogisticRegression) -> float:
    """Return the estimator's `C`."""
    return float(1 / estimator.alpha if LOGISTIC_TAKES_ALPHA else estimator.C)
