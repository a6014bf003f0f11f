import os

import pytest

from tests.browser.driving import CHROMIUM, chromium, new_page, serving


@pytest.fixture(scope="session")
def browser():
    if CHROMIUM is None:
        (pytest.fail if os.environ.get("FOLDWISE_REQUIRE_BROWSER") else pytest.skip)("Chromium is not on the PATH")
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def server(browser):
    """The address of a running dashboard."""
    with serving() as url:
        yield url


@pytest.fixture
def page(browser):
    opened = new_page(browser)
    yield opened
    opened.close()
