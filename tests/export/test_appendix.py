import html
import re

import pandas as pd
import pytest
from sklearn import metrics
from sklearn.ensemble import HistGradientBoostingClassifier

import cvcore
from cvcore import techniques as t
from cvcore.export import appendix_sections, walkthrough
from tests.examples import customers, messy_frame, messy_problem
from tests.export.hostile import hostile_problem


def sections(result, **options):
    """Each section's words and tables, by its title."""
    subject = walkthrough(result, **{"findings": [], "importance": False} | options).subject
    return {
        each.title: (
            " ".join(part for part in each.parts if isinstance(part, str)),
            [part.set_index(part.columns[0]) for part in each.parts if isinstance(part, pd.DataFrame)],
        )
        for each in appendix_sections(subject)
    }


def rates(happened, flagged):
    functions = metrics.recall_score, metrics.precision_score
    return [f"{score(happened, flagged, pos_label=label):.1%}" for score in functions for label in (True, False)]


def estimates(line):
    return [cell.split()[0] for cell in line]


def test_rates_are_scikit_learns_at_both_cut_offs_and_in_both_files():
    result, second = cvcore.evaluate(cvcore.define_problem(customers(400), "churn")), customers(150, seed=1)
    decision, made = cvcore.decide(result, min_recall=0.9), result.predictions_of()
    found = sections(result, decision=decision, second_file=second)
    (internal,), (_, external, calibration) = found["Sensitivity, specificity and ROC"][1], found["External test"][1]
    assert estimates(internal.iloc[0]) == rates(made.actual == "Yes", made.predicted == "Yes")
    assert estimates(internal.loc["At the cut-off"]) == rates(made.actual == "Yes", decision.flagged)
    new = cvcore.final_model(result, decision=decision).predict(second)
    assert estimates(external.loc["At the cut-off"]) == rates(second.churn == "Yes", new.predicted == "Yes")
    assert calibration.loc["Yes", "Mean predicted"] == f"{new['p(Yes)'].mean():.1%}"
    assert "to reach a sensitivity of 90%" in found["Methods"][0]


def test_each_of_many_classes_is_set_against_the_rest():
    result = cvcore.evaluate(messy_problem(n_classes=3), "lda", t.KFold(3))
    made, (table,) = result.predictions_of(), sections(result)["Sensitivity, specificity and ROC"][1]
    for label, line in table.iterrows():
        assert estimates(line) == rates(made.actual == label, made.predicted == label)


def test_events_are_counted_in_rows_and_in_groups():
    frame = messy_frame().assign(y=lambda frame: frame.y.where(frame.site < "C", "no"))
    events = frame[frame.y == "yes"]
    result = cvcore.evaluate(cvcore.define_problem(frame, "y", groups="site"), "tree", t.GroupKFold(3))
    words, (table,) = sections(result)["Rows and events"]
    assert f"occurs in {len(events)} rows and in 2 groups" in words and "in 6 groups by “site”" in words
    assert table["Groups with such a row"].to_dict() == {"no": "6", "yes": "2"}


@pytest.mark.parametrize(
    ("model", "filling"),
    [
        ("logistic", "the training rows' median"),
        (cvcore.Tuned("knn", n_neighbors=[1, 3], inner=2), "the training rows' median"),
        ("tree", "nothing: the model takes gaps"),
        (HistGradientBoostingClassifier(max_iter=2), "as the estimator's pipeline does"),
    ],
)
def test_every_predictor_is_listed_with_its_gaps_and_their_filling(model, filling):
    result, frame = cvcore.evaluate(messy_problem(), model, t.KFold(2)), messy_frame()
    words, (table,) = sections(result)["Predictors and missing values"]
    assert list(table.index) == list(result.problem.features)
    assert estimates(table.Missing) == [str(frame[name].isna().sum()) for name in table.index]
    assert f"in {frame.isna().any(axis=1).sum()} of the 60 rows" in words
    assert (table.loc["a", "Filled with"], table.loc["b", "Filled with"]) == (filling, "")


def test_the_methods_follow_the_spec_which_is_recorded_too():
    model = cvcore.Tuned("logistic", steps=[cvcore.steps.SelectBest(3)], C=[0.1, 1.0], inner=2)
    result = cvcore.evaluate(messy_problem(), model, t.GroupKFold(3), seed=7, interval="corrected_t")
    words = sections(result, metric="mcc")["Methods"][0]
    for fact in ("the best 3 columns", "C: 0.1 or 1.0", "with seed 7", "same “site” stayed", "was MCC", "corrected t"):
        assert fact in words
    page = cvcore.to_html(result, metric="mcc", appendix=True, findings=[], importance=False)
    spec = cvcore.Spec.from_json(html.unescape(re.search("<dt>Spec</dt><dd>(.*?)</dd>", page)[1]))
    assert spec.metric == "mcc" and cvcore.run(spec, messy_frame()).predictions.equals(result.predictions)


def test_it_is_optional_and_keeps_text_as_text():
    result = cvcore.evaluate(hostile_problem(), "logistic", t.KFold(3))
    assert "TRIPOD" not in cvcore.to_html(result, findings=[], importance=False)
    appendix = cvcore.to_html(result, appendix=True, findings=[]).partition("Appendix for reviewers")[2]
    own = appendix.partition("For the record")[0]
    assert "&lt;img src=x" in own and not re.search("<img|<b>|<i>|<script>", own)
