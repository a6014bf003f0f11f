"""Starting the dashboard on loopback, and using it as a person would."""

import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

APP = Path(__file__).parents[2] / "app.py"
CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
LAUNCH = {"executable_path": CHROMIUM, "args": ["--disable-gpu", *OFFLINE]}
PATIENCE = 120
IDLE = """() => document.querySelector('.stApp')?.dataset.testScriptState === 'notRunning'
    && document.querySelector('[data-testid=stMain] [data-testid=stElementContainer]')
    && !document.querySelector('[data-testid=stSkeleton], [data-testid=stSpinner], [data-testid=stProgress]')"""


@contextmanager
def serving(command=(sys.executable, "-m", "streamlit", "run", str(APP)), **options):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    process = subprocess.Popen([*command, "--server.port", str(port)], stdout=subprocess.DEVNULL, **options)
    try:
        deadline = time.monotonic() + PATIENCE
        while not _answers(url):
            assert process.poll() is None and time.monotonic() < deadline, "the server did not start"
            time.sleep(0.2)
        yield url
    finally:
        process.terminate()
        process.wait()


def _answers(url):
    try:
        return urllib.request.urlopen(f"{url}/_stcore/health", timeout=5).status == 200
    except OSError:
        return False


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(**LAUNCH)


def new_page(browser, width=1440, height=900, **options):
    page = browser.new_page(viewport={"width": width, "height": height}, **options)
    page.set_default_timeout(PATIENCE * 1000)
    return page


def settle(page):
    """Waits for calm that lasts, since one action can set off a second run."""
    for _ in range(3):
        page.wait_for_timeout(250)
        page.wait_for_function(IDLE)


def upload(page, path):
    page.set_input_files("input[type=file]", str(path))
    page.wait_for_url("**data=file-*")
    settle(page)


def choose(page, label, option):
    page.get_by_role("combobox", name=label).first.click()
    page.get_by_role("option", name=option, exact=True).click()
    settle(page)
