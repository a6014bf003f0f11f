import numpy as np
import pandas as pd
import pytest

from cvcore import InputError, Model, audit, define_problem, evaluate, techniques
from cvcore.charts.fold_map import fold_map
from tests.problem.tables import mapped, plain

FOREST = Model("forest", n_estimators=20)


@pytest.mark.parametrize("names", [("latitude", "longitude"), ("pickup_lat", "pickup_lon"), ("u", "v")])
def test_tight_clusters_are_held_out_whole(names):
    frame = mapped(clusters=25).rename(columns=dict(zip(("latitude", "longitude"), names, strict=True)))
    problem = define_problem(frame, "target")
    splits = techniques.recommend(problem).split(problem)
    assert splits.name == "spatial 5-fold" and set(names) <= set(problem.features)
    assert all(set(train % 25).isdisjoint(test % 25) for train, test in splits)


def test_spread_points_keep_ordinary_folds_and_get_both_scores():
    result = evaluate(define_problem(mapped(), "target"), FOREST)
    finding = next(each for each in audit(result, metric="r2") if each.code == "nearby-rows")
    new, same = finding.answers
    assert result.splits.groups is None and same.current and new.score < same.score - 0.1
    clicked = evaluate(define_problem(mapped(), "target", **new.overrides), FOREST)
    assert clicked.technique == techniques.Spatial(5) and clicked.score(metric="r2").estimate == new.score
    assert len(fold_map(clicked).data) == 10


def test_areas_are_even_and_ignore_row_order():
    frame = mapped().assign(latitude=lambda f: f.latitude.mask(f.index < 24))
    areas = define_problem(frame, "target").areas
    assert sorted(set(areas.value_counts())) == [1, 18]
    assert define_problem(frame[::-1].reset_index(drop=True), "target").areas[::-1][24:].tolist() == areas[24:].tolist()


def test_coordinates_that_say_nothing_raise_no_question():
    frame = mapped().assign(target=lambda f: f.a + np.random.default_rng(5).normal(size=len(f)))
    problem = define_problem(frame, "target")
    assert "nearby-rows" not in [each.code for each in audit(evaluate(problem), measure=False)]
    assert len(techniques.Spatial(4).split(problem)) == 4


def test_blobs_that_are_the_classes_are_not_areas():
    frame = mapped(clusters=8).assign(target=lambda f: pd.Series(f.index % 8).map("c{}".format))
    assert define_problem(frame, "target").structure == "independent"


@pytest.mark.parametrize("location", ["a", ["a"], ["a", "a"], ["a", "k"], ["a", "target"], ["a", "b", "c"], True])
def test_a_location_is_two_columns_of_numbers(location):
    with pytest.raises(InputError):
        define_problem(plain(k=np.resize(list("pq"), 200)), "target", location=location)


def test_spatial_folds_ask_for_coordinates():
    with pytest.raises(InputError, match="latitude"):
        techniques.Spatial().split(define_problem(plain()))


@pytest.mark.parametrize("choices", [{"location": ["latitude", "longitude"]}, {}])
def test_spatial_folds_never_split_a_group_that_spans_areas(choices):
    surveyor = np.arange(600) % 40
    problem = define_problem(mapped().assign(surveyor=surveyor), "target", groups="surveyor", **choices)
    result = evaluate(problem, "ridge", techniques.Spatial(4))
    assert all(set(surveyor[train]).isdisjoint(surveyor[test]) for train, test in result.splits)
    nearby = next(each for each in audit(result, measure=False) if each.code == "nearby-rows")
    assert nearby.severity == "caution" and "expect less in new areas" in nearby.evidence


def test_tight_clusters_on_a_grid_in_metres_are_areas():
    frame = mapped(clusters=25)
    frame = frame.assign(u=frame.pop("latitude") * 111_111.1, v=frame.pop("longitude") * 75_432.1)
    assert define_problem(frame, "target").grouped_by_area
