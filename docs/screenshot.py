"""Remakes the pictures of the README and the tutorial: python -m docs.screenshot"""

import contextlib
import io
import tempfile
from pathlib import Path

from PIL import Image

from tests.browser.driving import chromium, new_page, serving, settle, upload
from tests.test_docs import examples

DOCS = Path(__file__).parent
# One speaker to a fold, so that the test rows are plain to see, and a score that shuffled folds would inflate.
README_SCREEN = "?data=speakers"
PADDING = 12


def save(page, name, *parts):
    """Save the screen, or the smallest part of it that holds these elements."""
    page.mouse.move(900, 0)
    settle(page)
    picture = Image.open(io.BytesIO(page.screenshot()))
    if boxes := [part.bounding_box() for part in parts]:
        left, top = (min(box[start] for box in boxes) - PADDING for start in "xy")
        right = max(box["x"] + box["width"] for box in boxes) + PADDING
        bottom = max(box["y"] + box["height"] for box in boxes) + PADDING
        picture = picture.crop((left, top, right, bottom))
    picture.save(DOCS / f"{name}.png", optimize=True)


def readme(page, url):
    page.goto(url + README_SCREEN)
    page.get_by_text("with shuffled folds").first.wait_for()
    save(page, "fold-board")


def tutorial(page, url, folder):
    """Follow the tutorial's steps, on the files that its own example makes."""
    with contextlib.chdir(folder):
        exec(examples(DOCS / "tutorial.md")[0], {})
    main = page.get_by_test_id("stMain")
    headline = main.get_by_role("heading").first
    page.goto(url)
    settle(page)
    upload(page, folder / "tumours.csv")
    main.get_by_text("saw no sign").wait_for()
    save(page, "tutorial/score", headline, main.locator(".st-key-fold-board"))

    page.get_by_role("tab", name="Predictions").click()
    save(page, "tutorial/mistakes", main.locator(".st-key-Confusion-matrix"))

    page.get_by_role("link", name="Predict").click()
    page.get_by_role("spinbutton", name="Missing a").fill("10")
    page.keyboard.press("Enter")
    save(page, "tutorial/cut-off", headline, main.get_by_text("The cut-off is"))

    main.locator("input[type=file]").set_input_files(folder / "later.csv")
    chart = main.locator(".st-key-second-file")
    chart.wait_for()
    save(page, "tutorial/second-file", main.get_by_role("heading", name="A second file"), chart)


if __name__ == "__main__":
    with serving() as url, chromium() as browser, tempfile.TemporaryDirectory() as folder:
        readme(new_page(browser, 1440, 790), url)
        tutorial(new_page(browser, 1280, 2000), url, Path(folder))
