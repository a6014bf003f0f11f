"""Categories as numbers, for pipelines that are refitted.

scikit-learn's encoders count strings one at a time, in every fold. They use only the values' order, so numbers in the
same order give the same matrix with less work.
"""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, TargetEncoder


def with_category_codes(X: pd.DataFrame, pipeline: Any) -> pd.DataFrame:
    """Return `X` with a number for each string that a catalogue model's pipeline hands straight to an encoder."""
    if type(pipeline) is not Pipeline or type(pipeline[0]) is not ColumnTransformer:
        return X
    coded = X.copy(deep=False)
    for name in (name for _, step, columns in pipeline[0].transformers if _is_encoder(step) for name in columns):
        if X[name].dtype == "str":
            codes = pd.factorize(X[name], sort=True)[0]
            coded[name] = np.where(codes < 0, np.nan, codes)
    return coded


def _is_encoder(step: Any) -> bool:
    first = step[0] if type(step) is Pipeline else step
    return type(first) in (OneHotEncoder, OrdinalEncoder, TargetEncoder) and first.categories == "auto"
