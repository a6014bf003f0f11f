import numpy as np
import pandas as pd
import pytest

from cvcore.problem import define_problem
from tests.problem.tables import plain


def leaks(frame, **options):
    return [(leak.columns, leak.how) for leak in define_problem(frame, **options).evidence.leaks]


def test_a_column_filled_in_for_one_class_only():
    frame = plain()
    left = pd.Series(pd.date_range("2020", periods=200)).where(frame["target"] == "yes")
    assert leaks(frame.assign(left=left)) == [(("left",), "blank")]


@pytest.mark.parametrize(
    ("formula", "found"),
    [
        (lambda f: f.a - f.b, [(("a", "b"), "sum")]),
        (lambda f: (f.a + f.b + f.c) / 3, [(("a", "b", "c"), "sum")]),
        (lambda f: (f.a * f.c).round(2), [(("a", "c"), "product")]),
        (lambda f: f.a + f.b > 40, [(("a", "b"), "sum")]),
        (lambda f: f.a + f.b + np.sin(f.index), []),
    ],
)
def test_formulas(formula, found):
    frame = plain().drop(columns="target") * 4 + 20
    frame["target"] = formula(frame)
    frame.loc[::25, "a"] = np.nan
    assert leaks(frame) == found


def test_a_leak_is_left_out_unless_chosen_or_alone():
    frame = plain().assign(echo=lambda f: f["target"].str.upper())
    assert "echo" not in define_problem(frame).X
    chosen = define_problem(frame, features=["a", "echo"])
    assert list(chosen.X) == ["a", "echo"] and chosen.evidence.leaks
    assert list(define_problem(frame[["echo", "target"]]).X) == ["echo"]


def test_yesterdays_price_is_not_a_leak():
    price = np.random.default_rng(1).normal(0.3, 1, 1001).cumsum()
    frame = plain(1000, date=pd.date_range("2020", periods=1000), before=price[:-1]).assign(target=price[1:])
    assert leaks(frame) == []


def test_one_leak_among_thousands_of_noise_columns():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(60, 3000))).add_prefix("g")
    assert leaks(frame.assign(target=random.integers(0, 2, 60))) == []
    assert leaks(frame.assign(target=frame["g1234"] > 0)) == [(("g1234",), "value")]
