"""Remakes the README's picture: python -m docs.screenshot"""

from pathlib import Path

from tests.browser.driving import chromium, new_page, serving, settle

# Unshuffled folds, so that the test rows and the uneven class balance are plain to see.
SCREEN = "?data=breast_cancer&model=tree&technique=k_fold&technique.shuffle=false"

if __name__ == "__main__":
    with serving() as url, chromium() as browser:
        page = new_page(browser, 1440, 830)
        page.goto(url + SCREEN)
        page.wait_for_selector(".js-plotly-plot")
        settle(page)
        page.screenshot(path=Path(__file__).with_name("fold-board.png"))
