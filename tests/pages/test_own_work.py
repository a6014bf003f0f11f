import cvcore
from cvcore import Spec
from tests.imported.files import ROWS, as_tools_save_them, cases, out_of_fold
from tests.pages.app import choose, click, go_to, open_page, reopened, result_of, spec_of, unfold, upload, words


def opened(frame):
    return upload(open_page(), "work.csv", frame.to_csv(index=False).encode())


def test_a_split_is_used_with_one_click_and_given_up_with_another():
    app = click(opened(cases(fold=ROWS % 3)), "Use the split in “fold”")
    assert "the split in “fold”" in words(app) and len(result_of(app).splits) == 3
    assert len(result_of(click(app, "Stop using this split")).splits) == 10


def test_predictions_are_recognised_and_no_page_offers_a_refit():
    frame = as_tools_save_them()["tidymodels"]
    app, sentence = opened(frame), cvcore.scoring.verdict(cvcore.from_predictions(frame))
    assert sentence in words(app)
    assert "Which columns matter?" not in [tab.label for tab in app.tabs] and not app.toggle
    expected = {
        "data": "predictions of “churn” for 150 cases",
        "compare": "beats the baseline",
        "tune": "no model to tune",
        "predict": "Net benefit",
        "report": "How well can we predict “churn”?",
    }
    for page, text in expected.items():
        assert text in words(go_to(app, page)) and not app.error, page
    assert not go_to(app, "learn").toggle


def test_there_is_a_way_back_and_a_way_in():
    app = click(opened(out_of_fold()), "No, it is an ordinary table")
    assert "Logistic regression" in words(app) and "Logistic regression" in words(reopened(app))

    frame = out_of_fold().rename(columns={"y": "sick", "p": "rf"}).assign(xgb=ROWS / 150)
    app = click(unfold(opened(frame), "target options"), "Score it as predictions")
    assert "No column was found" in words(app)
    app = choose(app, "actual", "sick")
    app.sidebar.multiselect[0].set_value(["rf", "xgb"]).run()
    app = choose(app, "validate.model", "xgb")
    assert "xgb is no better than the baseline" in words(app)
    assert words(reopened(app)) == words(app)
    assert cvcore.run(Spec(predictions=spec_of(app).predictions), frame).models == ["rf", "xgb", "baseline"]
