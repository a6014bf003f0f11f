import hashlib
import json
import re

import numpy as np
import pandas as pd
import pytest
import sklearn
from plotly.offline import get_plotlyjs

import cvcore
from cvcore import techniques
from tests.examples import plain_problem


def own_part(html):
    return html.replace(get_plotlyjs(), "")


@pytest.fixture(scope="module")
def visits(tmp_path_factory):
    """A file of eight people's visits, whose identifiers and values must not travel."""
    random, person = np.random.default_rng(0), np.repeat(np.arange(8), 6)
    measures = 5 * random.normal(size=(8, 3))[person] + random.normal(size=(48, 3))
    frame = pd.DataFrame(measures, columns=["a", "b", "c"]).assign(
        id=[f"private{each}_{place % 6}" for place, each in enumerate(person)], y=random.normal(size=48)
    )
    frame.to_csv(path := tmp_path_factory.mktemp("data") / "visits.csv", index=False)
    problem = cvcore.define_problem(cvcore.read_table(path), "y")
    assert problem.evidence.entity.example
    return path, cvcore.evaluate(problem, cvcore.Model("ridge", alpha=3.0), techniques.GroupKFold(4), seed=11)


def test_it_records_what_it_takes_to_repeat_it(visits):
    path, result = visits
    html = own_part(cvcore.to_html(result))
    for fact in (hashlib.sha256(path.read_bytes()).hexdigest(), "alpha=3.0", "GroupKFold(k=4", sklearn.__version__):
        assert fact in html
    assert "<dt>Seed</dt><dd>11</dd>" in html


def test_it_holds_rows_only_if_asked(visits):
    _, result = visits
    without, with_rows = (own_part(cvcore.to_html(result, rows=rows, appendix=True)) for rows in (False, True))
    assert "private" not in without
    assert with_rows.count("private") >= 15
    assert "Stronger is more rows" in without and "Stronger is more rows" not in with_rows


def test_its_size_does_not_follow_the_rows():
    def size(n_rows):
        X = np.random.default_rng(0).normal(size=(n_rows, 2))
        result = cvcore.evaluate(plain_problem(X[:, :1], X.sum(axis=1)), "ridge", techniques.KFold(3))
        return len(own_part(cvcore.to_html(result, findings=[])))

    assert size(50_000) < 1.2 * size(2_000)


def test_no_chart_offers_to_upload_itself(visits):
    charts = re.findall(r"data-chart>(.*?)</script>", own_part(cvcore.to_html(visits[1], image_format="svg")))
    configs = [json.loads(chart)["config"] for chart in charts]
    assert [(each["showSendToCloud"], each["toImageButtonOptions"]["format"]) for each in configs] == [
        (False, "svg")
    ] * 5
