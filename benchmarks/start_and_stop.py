"""From the command to the first board, beside a bare Streamlit page; and from Ctrl-C to the end of a script.

python -m benchmarks.start_and_stop
"""

import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser

from benchmarks.speed import verdict
from tests.browser.driving import APP, chromium, new_page, serving

RUNS = 3
START_TARGET, STOP_TARGET = 1.3, 2.0
QUIET = ["--server.address", "127.0.0.1", "--server.headless", "true", "--browser.gatherUsageStats", "false"]
BARE_PAGE = """
import pandas, plotly.graph_objects as go, sklearn, streamlit as st
st.plotly_chart(go.Figure(go.Scatter(y=[1, 3, 2])))
"""
LONG_SVM = """
import cvcore
from benchmarks.speed_cases import Case, synthetic
case = Case("", "", lambda: synthetic(100_000, 20), cvcore.Model("svm"), cvcore.techniques.KFold(10))
problem = case.problem()
print("fitting", flush=True)
cvcore.evaluate(problem, case.model, case.technique)
"""


def seconds_to_first_chart(browser: Browser, script: Path) -> float:
    # An installed package has its bytecode, so writing it is allowed.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    command = [sys.executable, "-m", "streamlit", "run", str(script), "--server.fileWatcherType", "none", *QUIET]
    with new_page(browser) as page:
        started = time.perf_counter()
        with serving(command, env=environment) as url:
            page.goto(url)
            page.wait_for_function("document.querySelector('.js-plotly-plot .main-svg')", polling=20)
            return time.perf_counter() - started


def seconds_to_stop() -> float:
    command = [sys.executable, "-c", LONG_SVM]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, cwd=APP.parent) as script:
        assert script.stdout and script.stdout.readline()
        time.sleep(3)
        started = time.perf_counter()
        script.send_signal(signal.SIGINT)
        script.wait()
        return time.perf_counter() - started


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        (bare := Path(folder) / "bare.py").write_text(BARE_PAGE)
        runs = [[seconds_to_first_chart(browser, script) for script in (APP, bare)] for _ in range(RUNS + 1)]
    ours, theirs = map(median, zip(*runs[1:], strict=True))  # the first run fills the caches
    met = verdict(ours <= START_TARGET * theirs)
    print(f"First board: {ours:.2f} s, against {theirs:.2f} s: {ours / theirs:.2f}× (target {START_TARGET}×, {met}).")
    stop = seconds_to_stop()
    print(f"Ctrl-C during an SVM fit: {stop:.2f} s (target {STOP_TARGET:g} s, {verdict(stop <= STOP_TARGET)}).")


if __name__ == "__main__":
    main()
