import pytest

from cvcore.problem import define_problem
from cvcore.samples import SAMPLES


@pytest.mark.parametrize("key", SAMPLES)
def test_samples_are_found_by_the_ordinary_guesses(key):
    sample = SAMPLES[key]
    problem = define_problem(sample.load())
    assert problem.target == sample.target
    assert problem.structure == {"speakers": "groups", "drift": "time"}.get(key, "independent")
    assert not problem.evidence.leaks
    assert ("synthetic" in sample.title) == (key in ("imbalanced", "speakers", "drift"))
    assert sample.load() is sample.load()


def test_labels_are_readable_and_the_right_way_round():
    counts = SAMPLES["breast_cancer"].load().frame["diagnosis"].value_counts()
    assert counts.to_dict() == {"benign": 357, "malignant": 212}


def test_speakers_are_found_under_neutral_names():
    frame = SAMPLES["speakers"].load().frame
    frame = frame.assign(speaker=frame["speaker"].str[-1]).rename(columns={"speaker": "c"})
    assert define_problem(frame, "word").groups.value_counts().tolist() == [250] * 5
