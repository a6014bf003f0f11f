import io
import re
import zipfile

import pandas as pd

import cvcore
from tests.browser.driving import settle
from tests.export.hostile import LABELS, TARGET, hostile_problem

TITLE, NOTE = "</title><b>Mine</b> *1*", "![x](pixel.png)\n<img src=pixel.png>"


def test_the_file_opens_offline_keeps_text_as_text_and_prints(page, tmp_path):
    result = cvcore.evaluate(hostile_problem(), ["logistic", "tree"], cvcore.techniques.KFold(3))
    path = tmp_path / "report.html"
    path.write_text(cvcore.to_html(result, title=TITLE, note=NOTE, rows=True, importance=False), "utf-8")
    requests, complaints = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text) if message.type == "error" else None)
    page.on("pageerror", complaints.append)
    page.goto(path.as_uri())
    page.wait_for_function("document.querySelectorAll('.chart .modebar').length === 6")

    assert (page.title(), page.inner_text("h1"), page.inner_text(".note")) == (TITLE, TITLE, NOTE)
    assert all(text in page.inner_text("body") for text in (TARGET, *LABELS))
    assert "<img src=x" in page.locator(".chart").first.text_content()
    assert page.locator("body img, body b, .chart a[href]").count() == 0
    with page.expect_download() as saved:
        page.locator(".modebar-btn").first.dispatch_event("click")
    assert saved.value.path().read_bytes().startswith(b"\x89PNG")
    assert 3 <= len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) <= 7
    assert [url for url in requests if not url.startswith("blob:")] == [path.as_uri()]
    assert complaints == []


def test_a_presenter_edits_the_title_and_takes_every_file(page, server):
    def take(label):
        with page.expect_download() as saved:
            page.get_by_role("button", name=label).first.click()
        return saved.value.path().read_bytes()

    page.goto(f"{server}/report?data=iris")
    settle(page)
    # Each download is clicked straight after the typing, with no Enter.
    page.get_by_role("textbox", name="Title").fill("First")
    assert b"<h1>First</h1>" in take("Report (HTML)")
    page.get_by_role("textbox", name="Note").fill("one\ntwo\nthree")
    assert b"fold" in take("Fold scores")
    page.get_by_role("textbox", name="Title").fill(TITLE)
    page.get_by_role("textbox", name="Note").fill(NOTE)
    saved = take("Report (HTML)")
    assert b"<h1>&lt;/title&gt;&lt;b&gt;Mine" in saved and b"&lt;img src=pixel.png&gt;</p>" in saved
    page.get_by_text("SVG", exact=True).click()
    settle(page)

    assert page.locator(".st-key-report_stage h3").inner_text().replace("\u2060", "") == TITLE
    assert page.locator(".st-key-report_stage img").count() == 0
    assert "reproduce.py" in zipfile.ZipFile(io.BytesIO(take("Python script"))).namelist()
    assert pd.read_csv(io.BytesIO(take("Predictions"))).row.nunique() == 150
    with page.expect_download() as saved:
        page.locator(".modebar-btn").first.dispatch_event("click")
    assert saved.value.path().read_bytes().startswith(b"<svg")
