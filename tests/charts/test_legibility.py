"""Names can be told apart, figures can be read, and axes hold only scores that can occur."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import cvcore
from cvcore import charts
from cvcore.charts.style import CAMERA, figure, label, mixed
from cvcore.studies.permutation import permutation_test
from cvcore.words import quoted, told_apart
from tests.examples import plain_problem

PARCELS = [
    "The parcel reached the buyer within 3 working days",
    "The parcel reached the buyer after 3 working days",
    "The parcel was lost on the way",
]


@pytest.fixture(scope="module")
def parcels():
    kind = np.arange(90) % 3
    X = {"weight": np.random.default_rng(0).normal(kind, 0.6)}
    return cvcore.evaluate(plain_problem(X, np.array(PARCELS)[kind]), "naive_bayes")


def test_long_names_keep_the_words_in_which_they_differ():
    assert told_apart(PARCELS, 12) == ["…within 3 w…", "…after 3 wo…", "…was lost o…"]
    assert told_apart(["short", "short", "other"], 12) == ["short", "short", "other"]
    assert label("How satisfied were you with: price", 15) == "How satis…price"
    assert quoted("Well, " * 12 + "yes") != quoted("Well, " * 12 + "no")


def test_any_names_stay_apart_and_fit():
    random = np.random.default_rng(0)
    for _ in range(300):
        names = {"".join(random.choice(["north ", "south_", "x" * 9], random.integers(1, 7))) + "." for _ in range(8)}
        most = int(random.integers(5, 30))
        short = told_apart(names, most)
        assert len(set(short)) == len(names) and max(map(len, short)) <= most


def test_every_chart_tells_long_classes_apart(parcels):
    board, matrix = charts.fold_board(parcels), charts.confusion_matrix(parcels)
    for names in (
        board.layout.yaxis2.ticktext,
        [trace.name for trace in board.data if trace.type == "bar" and trace.showlegend],
        matrix.layout.xaxis.ticktext,
        [trace.name for trace in charts.roc_curve(parcels).data[:-1]],
        charts.target_distribution(parcels.problem, charts.LIGHT).layout.yaxis.ticktext,
    ):
        assert [sum(word in name for name in names) for word in ("within", "after", "lost")] == [1, 1, 1], names
    assert matrix.layout.xaxis.ticklabeloverflow == "allow"  # or plotly drops a name that passes the edge


def luminance(colour):
    parts = np.array(list(bytes.fromhex(colour[1:]))) / 255
    return np.where(parts < 0.04045, parts / 12.92, ((parts + 0.055) / 1.055) ** 2.4) @ [0.2126, 0.7152, 0.0722]


@pytest.mark.parametrize("theme", [charts.LIGHT, charts.DARK])
def test_the_counts_in_a_confusion_matrix_stand_out_from_their_cells(parcels, theme):
    cells, counts = charts.confusion_matrix(parcels, theme).data
    assert sum(map(int, counts.text)) == len(parcels.splits.test_rows)
    for x, y, ink in zip(counts.x, counts.y, counts.textfont.color, strict=True):
        dark, light = sorted(map(luminance, (ink, mixed(theme.grid, theme.test, cells.z[y][x]))))
        assert (light + 0.05) / (dark + 0.05) > 4


def test_a_chart_leaves_room_for_the_button_that_saves_it():
    assert figure([], charts.LIGHT, margin=dict.fromkeys("lrtb", 0)).layout.margin.r >= CAMERA


@pytest.mark.parametrize("metric", ["accuracy", "roc_auc"])
def test_the_permutation_chart_ends_at_a_perfect_score(parcels, metric):
    found = replace(permutation_test(parcels, metric=metric, permutations=19), score=1.0)
    assert charts.permutation_chart(found).layout.xaxis.range[1] == 1


def test_dates_carry_no_midnight():
    days = pd.date_range("2024-03-01", periods=40)
    frame = pd.DataFrame({"day": days, "x": np.arange(40) % 7, "y": np.arange(40.0) ** 1.5})
    drawn = charts.fold_board(cvcore.evaluate(cvcore.define_problem(frame, "y", time="day"), "ridge")).to_json()
    assert "2024-03-01" in drawn and "00:00:00" not in drawn
    assert quoted(pd.Timestamp("2024-03-01 09:30")) == "“2024-03-01 09:30:00”"
