import pytest

from cvcore.checks import all_clear, audit
from cvcore.evaluation.evaluate import evaluate
from cvcore.models import Model
from cvcore.problem import define_problem
from cvcore.samples import SAMPLES
from cvcore.tables import read_table

FOREST = Model("forest", n_estimators=25)


@pytest.mark.parametrize(
    ("name", "target", "ceiling", "code"),
    [
        ("vowel.arff", "Class", 0.72, "related-rows"),
        ("parkinsons.data", "status", 0.85, "related-rows"),
        ("heart.csv", "target", 0.88, "duplicate-rows"),
    ],
)
def test_the_default_score_is_the_honest_one(real_files, name, target, ceiling, code):
    result = evaluate(define_problem(read_table(real_files / name), target), FOREST)
    finding = audit(result)[0]
    honest, flattering = finding.answers
    assert (finding.code, finding.severity) == (code, "handled")
    assert honest.score == result.score().estimate < ceiling < flattering.score


@pytest.mark.parametrize(
    ("name", "target", "leaks"),
    [
        ("bike_day.csv", "cnt", ("casual", "registered")),
        ("Smarket.csv", "Direction", ("Today",)),
        ("Weekly.csv", "Direction", ("Today",)),
    ],
)
def test_series_are_validated_forward_without_their_leaks(real_files, name, target, leaks):
    result = evaluate(define_problem(read_table(real_files / name), target))
    findings = {finding.code: finding for finding in audit(result, measure=False)}
    assert result.splits.forward and not set(leaks) & set(result.problem.X)
    assert findings["target-leak"].columns == leaks
    assert findings["time-order"].severity == "handled"


@pytest.mark.parametrize(
    ("name", "target", "identifiers"),
    [
        ("breast_cancer_kaggle_data.csv", "diagnosis", {"id"}),
        ("iris", "species", set()),
        ("penguins.csv", "species", set()),
        ("titanic_train.csv", "Survived", {"PassengerId", "Name"}),
        ("bank.csv", "y", set()),
        ("credit-g.arff", "class", set()),
        ("Telco-Customer-Churn.csv", "Churn", {"customerID"}),
        ("ames_train.csv", "SalePrice", {"Id"}),
        ("labor.arff", "class", set()),
    ],
)
def test_clean_tables_keep_ordinary_folds_and_their_features(real_files, name, target, identifiers):
    table = SAMPLES[name].load() if name in SAMPLES else read_table(real_files / name)
    result = evaluate(define_problem(table, target))
    assert result.technique.key == "stratified_k_fold"
    assert set(table.frame) - set(result.problem.X) == {target, *identifiers}
    assert all_clear(audit(result, measure=False)).startswith("Checked for")
