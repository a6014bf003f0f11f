import numpy as np
import pandas as pd
import pytest

from benchmarks.detection import draft, interpolated_rows, overlapping_windows
from cvcore import Model, audit, define_problem, evaluate
from tests.problem.tables import plain


def noise(rows=150, width=8):
    random = np.random.default_rng(1)
    frame = pd.DataFrame(random.normal(size=(rows, width)).round(3)).add_prefix("m")
    return frame.assign(target=random.integers(0, 2, rows))


def jittered(frame, times, spread=0.03):
    frame = pd.concat([frame] * times, ignore_index=True)
    frame.iloc[:, :-1] += np.random.default_rng(2).normal(0, spread, frame.iloc[:, :-1].shape)
    return frame


COPIES = {
    "thirty each": pd.concat([noise()] * 30, ignore_index=True),
    "two exports": pd.concat([noise().assign(source=name) for name in "ab"], ignore_index=True),
    "new source and batch": pd.concat([noise().assign(source=n, lot=len(n)) for n in ("a", "bb")], ignore_index=True),
    "whole numbers": pd.concat([noise().mul(100).round().assign(source=name) for name in "ab"], ignore_index=True),
    "other ids": pd.concat([noise()] * 2, ignore_index=True).assign(patient_id=np.arange(300) // 3),
    "jitter": jittered(noise(), 4),
    "jitter and exact": pd.concat([jittered(noise(), 2)] * 2, ignore_index=True),
}


@pytest.mark.parametrize("name", COPIES)
def test_copies_of_noise_score_at_chance(name):
    result = evaluate(define_problem(COPIES[name], "target", task="classification"), "tree")
    assert result.score(metric="accuracy").estimate < 0.65
    assert {each.code: each.severity for each in audit(result, measure=False)}["duplicate-rows"] == "handled"


def test_near_copies_are_found_across_the_blocks_of_a_large_table():
    groups = define_problem(jittered(noise(4000), 2, 0.02), "target").groups.to_numpy()
    assert (groups[:4000] == groups[4000:]).mean() > 0.99 and len(set(groups)) > 3800


def test_windows_of_one_recording_stay_together():
    frame = overlapping_windows(draft(4))
    groups = define_problem(frame, "out").groups
    assert frame["out"].groupby(groups).nunique().max() == 1
    assert groups.is_monotonic_increasing and groups.nunique() < len(frame) / 8


def test_interpolated_rows_are_left_out_unless_they_were_observed():
    real, frame = draft(6).rows, interpolated_rows(draft(6))
    problem = define_problem(frame, "out")
    kept = frame.index[problem.X.index]
    assert (kept < real).sum() >= 0.99 * real and (kept >= real).sum() <= 0.03 * (len(frame) - real)
    assert any("interpolating" in note for note in problem.notes)
    assert len(define_problem(frame, "out", groups=False).y) == len(frame)
    finding = audit(evaluate(problem, Model("knn")), metric="balanced_accuracy")[0]
    assert finding.code == "duplicate-rows" and finding.answers[0].score < finding.answers[1].score
    assert finding.severity == "handled"


def test_rounded_measurements_are_neither_blends_nor_near_copies():
    evidence = define_problem(plain(3000).round(1), "target").evidence
    assert evidence.interpolated is None and evidence.copies is None


@pytest.mark.parametrize("width", [3, 4])
@pytest.mark.parametrize("rows", [120, 300, 3000])
def test_no_row_is_dropped_where_chance_puts_many_on_lines(rows, width):
    for share in (0.2, 0.5):
        assert len(define_problem(noise(rows, width).assign(target=np.arange(rows) < share * rows)).y) == rows


def test_rounded_blends_are_told_from_real_rows():
    random = np.random.default_rng(0)
    real = (noise(1000, 6) * 20).round().astype(int).assign(target=(np.arange(1000) % 7 == 0) * 1)
    rare = real[real["target"] == 1].to_numpy()
    starts = random.integers(0, len(rare), 700)
    ends = np.linalg.norm(rare[:, None] - rare, axis=2).argsort()[starts, random.integers(1, 6, 700)]
    blends = rare[starts] + random.random((700, 1)) * (rare[ends] - rare[starts])
    frame = pd.concat([real, pd.DataFrame(blends.astype(int), columns=real.columns)], ignore_index=True)
    kept = define_problem(frame, "target").y.index
    assert (kept < 1000).sum() == 1000 and len(kept) <= 1003
    shuffled = frame.sample(frac=1, random_state=0)
    kept = shuffled.index[define_problem(shuffled.reset_index(drop=True), "target").y.index]
    assert (kept < 1000).sum() >= 998 and len(kept) < 1450
    for table, severity in ((frame, "handled"), (shuffled, "flatters")):
        findings = audit(evaluate(define_problem(table, "target"), "knn"), measure=False)
        assert [each.severity for each in findings if each.code == "duplicate-rows"] == [severity]


def test_rounded_and_shuffled_blends_of_noise_score_near_chance():
    over_sampling = pytest.importorskip("imblearn.over_sampling")
    X, y = (noise(300, 10).iloc[:, :-1] * 15).round().astype(int), (np.arange(300) % 8 == 0) * 1
    X, y = over_sampling.SMOTE(random_state=0).fit_resample(X, y)
    result = evaluate(define_problem(X.assign(target=y).sample(frac=1, random_state=0), "target"), "knn")
    assert result.score(metric="roc_auc").estimate < 0.7  # 0.9 and more with all the blends


def entered_twice(change):
    random, frame = np.random.default_rng(3), noise(width=9).assign(kind=np.resize(list("abc"), 150))
    again = frame.drop(columns="target")
    return pd.concat([frame, change(again, random).assign(target=frame["target"])], ignore_index=True)


@pytest.mark.parametrize(
    "change",
    [
        lambda frame, random: frame.mask(random.random(frame.shape) < 0.2),
        lambda frame, random: frame.mask(np.arange(10) == random.integers(9, size=(150, 1)), 9.5),
        lambda frame, random: frame.assign(m0=random.normal(size=150), m1=random.normal(size=150)),
    ],
    ids=["other blanks", "one cell mistyped", "two new readings"],
)
def test_a_record_entered_again_stays_with_the_first(change):
    groups = define_problem(entered_twice(change), "target").groups.to_numpy()
    assert (groups[:150] == groups[150:]).mean() > 0.98 and len(set(groups)) >= 150


def test_fifty_near_copies_of_each_row_stay_together():
    groups = define_problem(jittered(noise(30), 50), "target").groups
    assert groups.groupby(np.arange(1500) % 30).nunique().max() == 1


def test_a_few_clusters_to_a_class_are_kinds_and_not_copies():
    frame = jittered(noise(12).assign(target=np.arange(12) % 4), 50, spread=0.2)
    assert define_problem(frame, "target").structure == "independent"


def test_a_window_that_slides_along_one_series_gets_forward_folds():
    series = np.random.default_rng(0).normal(size=300).cumsum()
    frame = pd.DataFrame(np.lib.stride_tricks.sliding_window_view(series, 5), columns=[*"abcd", "target"])
    assert define_problem(frame, "target").structure == "time"
