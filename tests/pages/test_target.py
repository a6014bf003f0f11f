from tests.pages.app import choose, click, open_page, result_of, unfold, upload, words
from tests.problem.tables import plain


def test_an_unclear_target_is_offered_with_its_rivals_until_one_is_chosen():
    app = upload(open_page(), "rows.csv", plain().drop(columns="target").to_csv(index=False).encode())
    assert "Predicting “d” is a guess" in words(app)
    assert result_of(click(app, "c")).problem.target == "c" and "is a guess" not in words(app)


def test_a_clear_target_gets_no_such_line():
    assert "is a guess" not in words(upload(open_page(), "rows.csv", plain().to_csv(index=False).encode()))


def test_any_two_columns_can_be_named_as_coordinates():
    app = upload(open_page(), "rows.csv", plain().to_csv(index=False).encode())
    choose(unfold(app, "target options"), "location", "b")
    assert result_of(app).problem.evidence.place.columns == ("b", "c") and result_of(app).technique.key == "spatial"
    assert result_of(choose(app, "longitude", "a")).problem.evidence.place.columns == ("b", "a")
    assert result_of(choose(app, "location", "(none)")).technique.key != "spatial"
