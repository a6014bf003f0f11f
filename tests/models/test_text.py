"""Free text as a column type: read inside each fold, kept sparse, and told from names."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import cvcore
from cvcore import Model, Tuned, steps
from cvcore.engine.text_counts import with_counted_text
from cvcore.tables import table_from_frame
from cvcore.techniques import HoldOut, KFold
from tests.examples import assert_same_as_refit
from tests.export.running import assert_reproduced, run_scripts

FILLER = ["the", "food", "service", "was", "really", "we", "had", "a", "table", "near", "window", "and", "waiter"]


def reviews(n_rows=120, telling=True):
    random = np.random.default_rng(0)
    liked = random.random(n_rows) < 0.5
    moods = np.where(liked if telling else random.random(n_rows) < 0.5, "lovely", "dreadful")
    words = [[*random.choice(FILLER, 5), mood] for mood in moods]
    return pd.DataFrame(
        {
            "review": pd.Series([" ".join(random.permutation(each)) for each in words]).mask(np.arange(n_rows) == 3),
            "bill": np.where(random.random(n_rows) < 0.1, np.nan, random.normal(size=n_rows)),
            "room": random.choice(["bar", "garden"], n_rows),
            "liked": np.where(liked, "yes", "no"),
        }
    )


def test_a_table_of_messages_and_labels_is_enough():
    result = cvcore.evaluate(cvcore.define_problem(reviews()[["review", "liked"]]), technique=KFold(3))
    assert result.problem.features == ("review",)
    assert result.score(metric="roc_auc").estimate > 0.98
    assert sparse.issparse(result.pipeline()[:-1].fit_transform(result.problem.X))


def test_every_kind_of_model_gives_its_refit_and_its_script(tmp_path):
    models = [
        *("lda", "knn", "svm", "tree"),
        Model("lightgbm", n_estimators=5),
        Model("boosting", max_iter=5),
        Model("logistic", steps=[steps.SelectBest(30), steps.PCA(3)]),
        Tuned("logistic", C=[0.1, 10.0], inner=2),
    ]
    result = cvcore.evaluate(cvcore.define_problem(reviews(), "liked"), models, HoldOut())
    for model in result.models:
        assert_same_as_refit(result, model)
    assert_reproduced(result, run_scripts({"text": result}, tmp_path)["text"])


@pytest.mark.parametrize(
    "change", [{}, {"words__max_features": 25, "pieces__max_features": 60}, {"words__min_df": 9}], ids=str
)
def test_counting_once_gives_the_vectorisers_matrix_to_the_last_bit(change):
    problem = cvcore.define_problem(reviews(), "liked")
    pipeline = Model("logistic").pipeline(problem, 0)[:-1]
    pipeline.set_params(**{f"prepare__text_1__{name}": value for name, value in change.items()})
    seen, unseen = problem.X.iloc[[40, 7, 7, *range(12, 0, -1)]], problem.X.iloc[50:]
    ours, theirs = (
        (each.fit_transform(seen), each.transform(unseen)) for each in (with_counted_text(pipeline, problem), pipeline)
    )
    for found, expected in zip(ours, theirs, strict=True):
        np.testing.assert_array_equal(found.indices, expected.indices)
        np.testing.assert_array_equal(found.data, expected.data)


def test_words_that_say_nothing_stay_at_chance():
    problem = cvcore.define_problem(reviews(600, telling=False), "liked")
    result = cvcore.evaluate(problem, ["logistic", Model("lightgbm", n_estimators=10)], KFold(2))
    assert all(abs(result.score(model, "roc_auc").estimate - 0.5) < 0.07 for model in result.models)


@pytest.mark.parametrize(
    ("name", "pattern", "is_text"),
    [
        ("message", "WIN A FREE PRIZE NOW, TEXT {} TO CLAIM IT", True),
        ("评论", "这家餐厅的菜非常好吃服务也很好{}", True),
        ("passenger", "Braund{}, Mr. Owen Harris", False),
        ("full name", "anna maria van der berg{}", False),
        ("home", "{} Upper Mill Road, Little Snoring", False),
        ("link", "https://example.org/a/long/path/to/some/page/{}", False),
        ("key", "ab-cd-ef-gh-ij-kl-mn-op-{}", False),
    ],
)
def test_names_and_identifiers_are_left_out(name, pattern, is_text):
    frame = reviews().drop(columns="review").assign(**{name: [pattern.format(row) for row in range(120)]})
    assert (name in cvcore.define_problem(frame, "liked").features) == is_text


def test_the_type_can_be_chosen():
    frame = reviews().assign(title=[f"Title{row}" for row in range(120)])
    table = table_from_frame(frame, types={"title": "text", "review": "category"})
    assert table.texts == {"title"}
    assert cvcore.define_problem(table, "liked").features == ("bill", "room", "title")
