import io
import json
import zipfile

import pandas as pd

from tests.browser.driving import settle, upload
from tests.examples import customers


def test_an_analyst_goes_from_a_score_to_new_customers(page, server, tmp_path):
    def take(label):
        with page.expect_download() as saved:
            page.get_by_role("button", name=label).first.click()
        return io.BytesIO(saved.value.path().read_bytes())

    def go_to(title):
        page.get_by_role("link", name=title).first.click()
        settle(page)

    customers(600).to_csv(tmp_path / "customers.csv", index=False)
    (new := customers(40, seed=1).drop(columns="churn")).to_csv(tmp_path / "new.csv", index=False)
    page.goto(server)
    settle(page)
    upload(page, tmp_path / "customers.csv")
    assert "“one year” or “two years”, it catches 0 of" in page.inner_text("[data-testid=stMain]")

    go_to("Predict")
    page.get_by_role("spinbutton", name="Missing a").fill("3")
    page.keyboard.press("Enter")
    page.get_by_role("heading", name="is 25% or more").wait_for()
    settle(page)
    page.set_input_files("[data-testid=stMain] input[type=file]", tmp_path / "new.csv")
    predictions = pd.read_csv(take("Download the predictions"))
    assert predictions.customer_id.equals(new.customer_id)
    assert (predictions.predicted == "Yes").equals(predictions["p(Yes)"] >= 0.25)
    assert json.loads(zipfile.ZipFile(take("Download the model")).read("recipe.json"))["threshold"] == 0.25

    go_to("Report")
    report = take("Report (HTML)").read().decode()
    assert "Act when the chance of “Yes” is 25% or more" in report
    assert "At that cut-off, where “contract” is" in report
    assert f"In “new.csv”, it flags {(predictions.predicted == 'Yes').sum()} of 40 rows" in report
