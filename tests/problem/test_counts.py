from itertools import product

import numpy as np
import pandas as pd
import pytest

import cvcore
from cvcore import InputError, define_problem
from cvcore.tables import cases
from tests.problem.tables import plain


def frequencies(name="Freq", scale=1):
    """Nine in ten cases have the outcome that goes with their department."""
    frame = pd.DataFrame(product("ABCD", "xyz", ["yes", "no"]), columns=["dept", "band", "outcome"])
    usual = frame["dept"].isin(["A", "B"]) == (frame["outcome"] == "yes")
    return frame.assign(**{name: np.random.default_rng(0).poisson(np.where(usual, 90, 10) * scale)})


@pytest.mark.parametrize("name", ["Freq", "c4"])
def test_the_cases_are_counted_and_split_as_separate_rows(name):
    frame = frequencies(name)
    result = cvcore.evaluate(define_problem(frame))
    problem = result.problem
    assert (len(problem.y), problem.features, problem.structure) == (frame[name].sum(), ("dept", "band"), "independent")
    assert result.score(metric="accuracy").estimate == pytest.approx(0.9, abs=0.02)
    assert cvcore.run(result.spec, frame).problem.key == problem.key
    assert len(define_problem(problem.table, counts=False).y) == len(frame)


def test_the_count_can_be_given_another_role():
    frame = frequencies()[["Freq", "dept", "band", "outcome"]]
    for choice in ({"features": ["dept", "Freq"]}, {"use": {"Freq": True}}):
        problem = define_problem(frame, "outcome", **choice)
        assert len(problem.y) == len(frame) and "Freq" in problem.features
        with pytest.raises(InputError, match="cannot have another role"):
            define_problem(frame, "outcome", counts="Freq", **choice)
    problem = define_problem(frame, "outcome", features=[1], use={"Freq": False})
    assert (len(problem.y), problem.features) == (frame.Freq.sum(), ("dept",))


def test_billions_of_cases_are_thinned(monkeypatch):
    monkeypatch.setattr(cases, "MOST_CASES", 2000)
    problem = define_problem(frequencies(scale=10**8))
    assert len(problem.y) == pytest.approx(2000, rel=0.1) and "drawn at random" in problem.notes[0]


def test_a_designed_experiment_and_a_count_to_predict_are_left_alone():
    measured = frequencies().assign(Freq=np.random.default_rng(0).integers(60, 100, 24)).rename(columns={"Freq": "bpm"})
    assert len(define_problem(measured, "outcome").y) == len(define_problem(frequencies(), "Freq").y) == 24


@pytest.mark.parametrize(("counts", "message"), [("a", "cannot count cases"), ("target", "is the target")])
def test_a_column_that_cannot_count_is_refused(counts, message):
    with pytest.raises(InputError, match=message):
        define_problem(plain(), counts=counts)


def test_a_short_table_of_cases_with_a_skewed_whole_number_is_left_alone():
    frame = frequencies("visits").assign(outcome=np.arange(24) / 7)
    assert len(define_problem(frame, "outcome").y) == 24
