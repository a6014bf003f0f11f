import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.metrics import confusion_matrix

import cvcore
from cvcore import techniques
from cvcore.analysis import cut_off_curve, net_benefit, outcome_table
from tests.examples import plain_problem


def rare_class(n_rows=1500, seed=0):
    return plain_problem(*make_classification(n_rows, 6, weights=[0.9], flip_y=0.05, class_sep=0.7, random_state=seed))


@pytest.fixture(scope="module")
def result():
    return cvcore.evaluate(rare_class(), "logistic", techniques.StratifiedKFold(5))


def chances(result):
    stored = result.predictions_of()
    return stored["p(1)"].to_numpy(), stored.actual.to_numpy() == 1, stored.fold.to_numpy()


def test_calibrated_probabilities_get_the_textbook_cut_off(result):
    chance, positive, _ = chances(result)
    decision, flagged = cvcore.decide(result, miss_cost=5), chance >= 1 / 6
    assert (decision.threshold, decision.learned) == (1 / 6, False)
    assert decision.cost == 5 * (positive & ~flagged).sum() + (flagged & ~positive).sum()
    assert (decision.cost_of_everyone, decision.cost_of_no_one) == ((~positive).sum(), 5 * positive.sum())


def test_inflated_probabilities_get_a_learned_cut_off_that_costs_less():
    weighted = cvcore.evaluate(rare_class(), cvcore.Model("logistic", class_weight="balanced"))
    chance, positive, _ = chances(weighted)
    decision, flagged = cvcore.decide(weighted, miss_cost=5), chance >= 1 / 6
    assert decision.learned and decision.threshold > 0.4
    assert decision.cost < 0.7 * (5 * (positive & ~flagged).sum() + (flagged & ~positive).sum())


def test_each_fold_is_scored_at_the_cut_off_that_the_others_chose(result):
    chance, positive, fold = chances(result)
    caught = 0
    for each in range(5):
        others = np.sort(chance[positive & (fold != each)])[::-1]
        caught += (chance[positive & (fold == each)] >= others[int(np.ceil(0.9 * (len(others) + 1))) - 1]).sum()
    decision = cvcore.decide(result, min_recall=0.9)
    assert decision.caught == caught
    assert (chance[positive] >= decision.threshold).mean() >= 0.9


def test_a_top_share_is_not_exceeded(result):
    decision = cvcore.decide(result, top_share=0.1)
    assert (chances(result)[0] >= decision.threshold).sum() == 150
    assert decision.flagged.mean() == pytest.approx(0.1, abs=0.01)


@pytest.mark.parametrize("model", ["logistic", "svm"])
@pytest.mark.parametrize("technique", [techniques.KFold(5), techniques.KFold(3, repeats=2), techniques.HoldOut()])
def test_on_noise_the_cut_off_gains_nothing(model, technique):
    gains = []
    for seed in range(15):
        random = np.random.default_rng(seed)
        noise = plain_problem(random.normal(size=(200, 5)), (random.random(200) < 0.25).astype(int))
        decision = cvcore.decide(cvcore.evaluate(noise, model, technique), miss_cost=3)
        gains.append(1 - decision.cost / min(decision.cost_of_everyone, decision.cost_of_no_one))
    assert np.mean(gains) < 0.02


def test_the_curves_agree_with_counting(result):
    chance, positive, _ = chances(result)
    point = cut_off_curve(result).iloc[100]
    assert point.caught == (positive & (chance >= point.threshold)).mean()
    assert point.false_alarms == (~positive & (chance >= point.threshold)).mean()
    at = net_benefit(result).set_index("threshold").loc[0.2]
    assert at.model == pytest.approx((positive & (chance >= 0.2)).mean() - (~positive & (chance >= 0.2)).mean() / 4)
    assert at.everyone == pytest.approx(positive.mean() - (~positive).mean() / 4)


def test_credit_g_at_five_to_one(real_files):
    problem = cvcore.define_problem(cvcore.read_table(real_files / "credit-g.arff"), "class")
    decision = cvcore.decide(cvcore.evaluate(problem, "logistic"), miss_cost=5)
    assert decision.cost_of_everyone == 700
    assert decision.threshold == 1 / 6 and decision.cost < 580


@pytest.mark.parametrize(
    ("aim", "remedy"),
    [
        ({"miss_cost": 5, "top_share": 0.1}, "only one"),
        ({"top_share": 10}, "up to 1,"),
        ({"miss_cost": float("nan")}, "above 0"),
        ({"min_recall": "most"}, "above 0"),
    ],
)
def test_a_wrong_aim_is_refused(result, aim, remedy):
    with pytest.raises(cvcore.InputError, match=remedy):
        cvcore.decide(result, **aim)


def test_numbers_have_no_cut_off():
    random = np.random.default_rng(0)
    with pytest.raises(cvcore.InputError, match="two classes"):
        cvcore.decide(cvcore.evaluate(plain_problem(random.normal(size=(40, 2)), random.normal(size=40))))


def test_the_outcome_table_counts_the_stored_predictions():
    result = cvcore.evaluate(rare_class(), "logistic")
    stored, decision = result.predictions_of(), cvcore.decide(result, miss_cost=5)
    table = outcome_table(result, decision).set_index("Acting, per 1,000 cases")
    for way, acted in {"At this cut-off": decision.flagged, "On the likelier class": stored.predicted == 1}.items():
        shares = confusion_matrix(stored.actual, acted, normalize="all") * 1000
        assert table.loc[way, "Caught"] == f"{shares[1, 1]:.0f}"
        assert table.loc[way, "Cost"] == f"{5 * shares[1, 0] + shares[0, 1]:.0f}"


@pytest.mark.parametrize(
    ("threshold", "written"), [(1 / 6, "16.7%"), (0.999987, "99.9987%"), (2e-7, "0.00002%"), (1, "100%")]
)
def test_an_extreme_cut_off_is_written_so_that_it_can_be_applied(threshold, written):
    decision = cvcore.Decision("model", "yes", {"top_share": 0.1}, threshold, True, True, 1, 1, 1, 1, np.ones(4, bool))
    assert decision.rule.endswith(f" is {written} or more")


def test_a_row_counts_once_however_often_it_is_tested():
    repeated = cvcore.evaluate(rare_class(400), "logistic", techniques.StratifiedKFold(5, repeats=3))
    chance, positive, _ = chances(repeated)
    decision, flagged = cvcore.decide(repeated, miss_cost=5), chance >= 1 / 6
    assert decision.rows == 400 and decision.cost_of_everyone == pytest.approx((repeated.problem.y == 0).sum())
    assert decision.cost == pytest.approx((5 * (positive & ~flagged).sum() + (flagged & ~positive).sum()) / 3)
