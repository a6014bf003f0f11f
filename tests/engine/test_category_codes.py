import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone

import cvcore
from cvcore.engine.category_codes import with_category_codes


@pytest.mark.parametrize("groups", [False, "site"])
@pytest.mark.parametrize("model", ["logistic", "lda", "boosting"])
def test_codes_give_the_matrix_that_strings_give(model, groups):
    random, n_rows = np.random.default_rng(0), 900
    frame = pd.DataFrame(
        {
            "colour": random.choice(["red", "Zinc", "écru", "blue", "青", None], n_rows),
            "product": [f"item {number}" if number else None for number in random.integers(150, size=n_rows)],
            "shop": [f"shop {number}" for number in random.integers(40, size=n_rows)],
            "site": random.integers(9, size=n_rows),
            "y": random.choice(["no", "yes"], n_rows),
        }
    )
    frame.loc[n_rows - 1, ["colour", "product", "shop"]] = "unseen", "unseen", None
    problem = cvcore.define_problem(frame, "y", features=["colour", "product", "shop"], groups=groups, time=False)
    pipeline = cvcore.Model(model).pipeline(problem, 0)
    coded = with_category_codes(problem.X, pipeline)
    assert (coded.dtypes == "float64").all() and (problem.X.dtypes == "str").all()

    def prepared(X):
        steps = clone(pipeline[:-1])
        parts = steps.fit_transform(X[:700], problem.y[:700]), steps.transform(X[700:])
        return np.vstack([part.toarray() if sparse.issparse(part) else part for part in parts])

    np.testing.assert_array_equal(prepared(coded), prepared(problem.X))
