from dataclasses import replace

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from sklearn import metrics
from sklearn.datasets import load_breast_cancer

import cvcore
from cvcore import techniques
from cvcore.analysis import fold_name, folds, mistakes
from cvcore.charts import cost_chart, diagnostics
from cvcore.charts.board import View, fold_board
from cvcore.charts.style import CLEAR, DARK
from cvcore.evaluation.training import training_score
from tests.examples import messy_problem, plain_problem

TECHNIQUES = [techniques.KFold(2), techniques.LeaveOneOut(), techniques.TimeOrdered(3, gap=2), techniques.Bootstrap(40)]
every_technique = pytest.mark.parametrize("technique", TECHNIQUES, ids=lambda each: each.key)


def large(n_rows, technique, n_classes=2):
    random = np.random.default_rng(0)
    problem = plain_problem(
        {"x": random.normal(size=n_rows)}, random.integers(n_classes, size=n_rows), task="classification"
    )
    return cvcore.evaluate(problem, "naive_bayes", technique)


@every_technique
def test_membership_is_what_the_splits_say_in_every_order(technique):
    result = cvcore.evaluate(messy_problem(), "baseline", technique)
    for order in folds.orders(result):
        found = folds.membership(result, order)
        assert sorted(found.rows) == list(range(60))
        for fold, (train, test) in enumerate(result.splits):
            assert set(found.rows[found.tested[fold] > 0]) == set(test)
            assert set(found.rows[found.trained[fold]]) == set(train)


@pytest.mark.parametrize(("n_rows", "technique"), [(100_000, techniques.KFold(10)), (5000, techniques.LeaveOneOut())])
def test_a_large_partition_is_drawn_small_and_without_overlap(n_rows, technique):
    result = large(n_rows, technique)
    for order in folds.orders(result):
        tested = folds.membership(result, order).tested
        assert (tested.sum(axis=0) == 1).all()
        assert tested.any(axis=1).all()
    assert len(fold_board(result).to_json()) < 150_000


@pytest.mark.parametrize("technique", [techniques.KFold(10), techniques.LeaveOneOut()], ids=lambda each: each.key)
def test_a_test_row_that_is_narrower_than_a_pixel_is_still_marked(technique):
    result = large(569, technique)
    strokes = fold_board(result, view=View(order="target"), panels=["membership"]).data[1]
    found = folds.membership(result, "target")
    lines = np.searchsorted(found.edges, np.array(strokes.y)[::3], "right") - 1
    stroked = set(zip(lines, np.array(strokes.x)[::3].astype(int), strict=True))
    tested = np.pad(found.tested > 0, [(0, 0), (1, 1)])
    alone = set(zip(*np.nonzero(tested[:, 1:-1] & ~tested[:, :-2] & ~tested[:, 2:]), strict=True))
    assert alone and alone <= stroked
    assert all(found.tested[place] for place in stroked)


@every_technique
@pytest.mark.parametrize("side", ["test", "train"])
def test_balance_counts_the_rows_of_each_band(technique, side):
    for task in ("classification", "regression"):
        result = cvcore.evaluate(messy_problem(task), "baseline", technique)
        edges, y = folds.bands(result.splits), result.problem.outcomes
        for band, drawn in enumerate(folds.balance(result, side)[1:]):
            parts = [getattr(result.splits, side)(fold) for fold in range(edges[band], edges[band + 1])]
            values = y[np.concatenate(parts)]
            expected = (
                np.quantile(values, folds.QUARTILES)
                if task == "regression"
                else np.bincount(values, minlength=2) / len(parts)
            )
            np.testing.assert_allclose(drawn, expected)


def test_a_band_of_one_row_folds_is_scored_over_its_rows():
    result = cvcore.evaluate(messy_problem(n_rows=90), "lda", techniques.LeaveOneOut())
    rows = result.predictions_of()
    expected = (rows.actual == rows.predicted).groupby(rows.fold // 3).mean()
    np.testing.assert_allclose(folds.band_scores(result, "lda", "accuracy"), expected)


def test_training_scores_are_those_of_the_same_fits():
    result = cvcore.evaluate(messy_problem(), cvcore.Model("tree", max_depth=2), techniques.KFold(3))
    X, y = result.problem.X, result.problem.y
    expected = [result.pipeline().fit(X.iloc[t], y.iloc[t]).score(X.iloc[t], y.iloc[t]) for t, _ in result.splits]
    np.testing.assert_allclose(training_score(result).folds, expected)


def test_mistakes_agree_with_scikit_learn():
    result = cvcore.evaluate(messy_problem(), "logistic", techniques.KFold(3))
    rows = result.predictions_of()
    assert (mistakes.confusion(result, None) == metrics.confusion_matrix(rows.actual, rows.predicted)).all()
    curve = mistakes.curves(result, None)[1]
    area = np.trapezoid([0, *curve.recall], [0, *curve.false_alarms])
    assert area == pytest.approx(metrics.roc_auc_score(rows.actual, rows["p(yes)"]))
    worst = mistakes.worst_rows(result, None)
    assert set(worst.Row - 1) == set(rows.row[rows.actual != rows.predicted])
    assert worst.Confidence.is_monotonic_decreasing
    assert set(mistakes.fold_rows(result, None, 1).Row - 1) == set(result.splits.test(1))


@pytest.mark.parametrize("n_classes", [2, 4, 8])
def test_no_class_is_told_by_colour_alone(n_classes):
    result = large(400, techniques.KFold(4), n_classes)
    board = fold_board(result)
    patterns = {trace.marker.pattern.shape for trace in board.data if (trace.name or "").startswith("Class ")}
    assert len(patterns) == n_classes
    strips = [np.array(trace.z) > 0 for trace in board.data if trace.type == "heatmap" and trace.yaxis == "y2"]
    shapes = np.concatenate(strips).T
    assert len({(*shape, each) for shape, each in zip(shapes, result.problem.outcomes, strict=True)}) == n_classes
    assert len(np.unique(shapes, axis=0)) == n_classes
    curves = diagnostics.roc_curve(result).data[:-1]
    assert len({curve.line.dash for curve in curves}) == len(curves)


def test_every_view_is_a_valid_figure():
    many = large(400, techniques.KFold(4), n_classes=30)
    numbers = cvcore.evaluate(messy_problem("regression", n_rows=14), "ridge", techniques.LeaveOneOut())
    charts = [diagnostics.confusion_matrix, diagnostics.roc_curve, diagnostics.precision_recall_curve]
    figures = [chart(many) for chart in (*charts, diagnostics.calibration_curve)]
    figures += [diagnostics.residuals(numbers), diagnostics.predicted_against_actual(numbers, dots=False)]
    for result in (many, numbers):
        view = View(side="train", as_counts=True, selected=1, training=training_score(result))
        figures += [
            fold_board(result, DARK, view),
            fold_board(result, view=replace(view, order="fold"), panels=["scores"]),
        ]
    assert all(go.Figure(figure.to_dict()).data for figure in figures)


def drifting(n_rows=400):
    random = np.random.default_rng(0)
    x = np.arange(n_rows) + random.normal(size=n_rows)
    frame = pd.DataFrame({"date": pd.date_range("2023-01-01", periods=n_rows), "x": x})
    frame["y"] = x + random.normal(scale=10, size=n_rows)
    return cvcore.evaluate(
        cvcore.define_problem(frame, "y", time="date", features=["x"]), "ridge", techniques.TimeOrdered(3, horizon=28)
    )


def test_forward_folds_are_named_by_their_dates_on_an_axis_of_dates():
    layout = fold_board(drifting()).layout
    assert list(layout.yaxis.ticktext) == ["13 Nov – 10 Dec 2023", "11 Dec 2023 – 7 Jan 2024", "8 Jan – 4 Feb 2024"]
    assert dict(zip(layout.xaxis.ticktext, layout.xaxis.tickvals, strict=True))["Apr 2023"] == 90


def test_tiny_folds_that_lie_side_by_side_each_get_a_column():
    result = cvcore.evaluate(drifting(5000).problem, "ridge", techniques.TimeOrdered(5, horizon=1))
    found = folds.membership(result, "time")
    assert [found.rows[line > 0].tolist() for line in found.tested] == [test.tolist() for _, test in result.splits]
    assert (np.diff(found.rows) > 0).all()


def test_each_fold_is_drawn_beside_its_own_baseline():
    result = cvcore.evaluate(messy_problem("regression"), "ridge", techniques.KFold(3))
    strokes = next(each for each in fold_board(result, view=View(metric="mae")).data if "Baseline" in (each.name or ""))
    y = result.problem.outcomes
    np.testing.assert_allclose(
        strokes.x[::3], [np.abs(y[test] - y[train].mean()).mean() for train, test in result.splits]
    )


def test_the_score_axis_fits_the_folds_and_draws_no_bar_from_a_false_zero():
    result = cvcore.evaluate(plain_problem(*load_breast_cancer(return_X_y=True)), "lda")
    board = fold_board(result, panels=["scores"])
    low, high = board.layout.xaxis.range
    assert np.ptp(result.score().folds) > (high - low) / 6
    assert all(trace.marker.color == CLEAR for trace in board.data if trace.type == "bar")


def test_an_overall_score_outside_its_folds_is_explained():
    result = drifting()
    assert result.score(metric="r2").estimate > result.score(metric="r2").folds.max()
    assert "above every fold's" in folds.pooling_note(result, metric="r2")
    assert folds.pooling_note(result, metric="mae") == ""


def test_a_line_that_is_one_group_has_its_name():
    frame = pd.DataFrame({"site": np.repeat(["Leeds", "<b>York", "Bath"], 8), "x": np.sin(np.arange(24))})
    problem = cvcore.define_problem(frame.assign(y=np.cos(np.arange(24))), "y", groups="site")
    board = fold_board(cvcore.evaluate(problem, "ridge", techniques.LeaveOneGroupOut()))
    assert list(board.layout.yaxis.ticktext) == ["&lt;b&gt;York", "Bath", "Leeds"]


def test_a_band_gives_the_rows_and_mistakes_of_all_its_folds():
    result = cvcore.evaluate(messy_problem(n_rows=90), "lda", techniques.LeaveOneOut())
    for band in folds.band_folds(result.splits)[:8]:
        rows = result.predictions_of().iloc[band]
        assert set(mistakes.fold_rows(result, None, band).Row - 1) == set(rows.row)
        wrong = (rows.actual != rows.predicted).sum()
        assert f"tested 3 rows, with {wrong} mistake" in mistakes.fold_in_words(result, None, None, band)


def test_each_drawn_row_of_a_rare_class_is_marked_on_its_strip():
    target = (np.arange(600) % 97 == 5).astype(int)
    result = cvcore.evaluate(plain_problem({"x": np.arange(600.0)}, target), "naive_bayes", techniques.KFold(3))
    traces = fold_board(result, view=View(order="file"), panels=["membership"]).data
    (strokes,) = (each for each in traces if each.type == "scatter" and each.yaxis == "y2")
    assert np.array(strokes.x)[::3].astype(int).tolist() == np.flatnonzero(target).tolist()


@pytest.mark.parametrize(
    ("step", "horizon", "name"),
    [
        ("h", 6, "9 Jan 02:00 – 07:00"),
        ("h", 24, "8 Jan 08:00 – 9 Jan 07:00"),
        ("6h", 28, "13 – 19 Feb 2023"),
        ("MS", 3, "Jun – Aug 2039"),
        ("MS", 12, "Sep 2038 – Aug 2039"),
        ("MS", 1, "Aug 2039"),
    ],
)
def test_a_period_is_named_as_briefly_as_its_length_allows(step, horizon, name):
    frame = pd.DataFrame({"when": pd.date_range("2023-01-01", periods=200, freq=step), "y": np.sin(np.arange(200))})
    result = cvcore.evaluate(
        cvcore.define_problem(frame, "y", time="when"), "ridge", techniques.TimeOrdered(2, horizon=horizon)
    )
    assert fold_name(result, 1) == name


def test_a_rare_class_fills_the_calibration_and_cut_off_charts():
    random = np.random.default_rng(0)
    x = random.normal(size=4000)
    result = cvcore.evaluate(plain_problem({"x": x}, (random.random(4000) < 0.01 * np.exp(x)).astype(int)), "logistic")
    bands, rows = mistakes.calibration(result), result.predictions_of()
    assert len(bands) >= 5 and bands.rows.min() >= 10
    assert bands.rows.to_numpy() @ bands[["said", "came_true"]].to_numpy() == pytest.approx(
        [rows["p(1)"].sum(), rows.actual.sum()]
    )
    decision = cvcore.decide(result, miss_cost=50)
    for chart in (diagnostics.calibration_curve(result), cost_chart(result, decision)):
        assert decision.threshold < chart.layout.xaxis.range[1] < 0.5
