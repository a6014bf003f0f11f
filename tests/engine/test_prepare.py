from types import SimpleNamespace

import numpy as np
import pandas as pd
import psutil
import pytest

import cvcore
from cvcore import InputError, Model
from cvcore.engine.prepare import encode, prepare
from cvcore.engine.recognise import recognise
from tests.engine.awkward import ROWS, TABLES, awkward_problem, kinds_of_splits
from tests.examples import assert_same_as_refit, plain_problem


def prepared(model, problem, train, test):
    recognised = recognise(model.pipeline(problem, 0), problem)
    return prepare(encode(problem, recognised.encoding), train, test, recognised.scaled)


@pytest.mark.parametrize("table", TABLES)
def test_a_fold_is_prepared_as_the_pipeline_prepares_it(table):
    problem = awkward_problem(table, 2)
    for splits in kinds_of_splits(ROWS).values():
        train, test = splits[1]
        steps = Model("svm").pipeline(problem, 0)[:-1]
        seen, unseen = prepared(Model("svm"), problem, train, test)
        np.testing.assert_array_equal(seen, steps.fit_transform(problem.X.iloc[train]))
        np.testing.assert_array_equal(unseen, steps.transform(problem.X.iloc[test]))


@pytest.mark.parametrize("words", [{}, {"word": list("abc") * 100}])
@pytest.mark.parametrize("order", "CF")
def test_scaling_rounds_like_the_pipeline_however_the_frame_is_stored(order, words):
    numbers = np.array(np.random.default_rng(0).normal(size=(300, 4)), order=order)
    problem = plain_problem(pd.DataFrame(numbers, copy=False).assign(**words), np.arange(300) % 2)
    train, test = np.arange(20, 300), np.arange(20)
    expected = Model("svm").pipeline(problem, 0)[:-1].fit_transform(problem.X.iloc[train])
    np.testing.assert_array_equal(prepared(Model("svm"), problem, train, test)[0], expected)


@pytest.mark.parametrize("dtype", ["float32", "int8"])
def test_narrow_numbers_give_the_pipelines_predictions(dtype):
    X = (np.random.default_rng(0).normal(size=(40, 3)) * 20).astype(dtype)
    result = cvcore.evaluate(plain_problem(X, X[:, 0] / 7 + np.sin(np.arange(40))), "ridge", cvcore.techniques.KFold(2))
    assert_same_as_refit(result, "ridge", tolerance=1e-10)


def test_a_matrix_that_cannot_fit_in_memory_is_refused(monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=100_000))
    with pytest.raises(InputError, match=r"72 rows by 54 columns, once each category.*leave out columns"):
        cvcore.evaluate(awkward_problem("crowded", 2), "tree")
    assert cvcore.evaluate(awkward_problem("clean", 2), "lda").models == ["lda", "baseline"]
