"""How soon the page is redrawn after a click, beside a bare Streamlit page that draws the same ready-made figures."""

import argparse
import json
import os
import sys
import tempfile
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd
from playwright.sync_api import Page

from tests.browser.driving import IDLE, chromium, new_page, serving, settle, upload

BARE = Path(__file__).with_name("bare_page.py")
# Each control starts at its first value. No value on the sample comes twice, so every change there is fitted afresh.
ON_SAMPLE = {
    "Folds": [str(k) for k in range(10, 18)],
    "Technique": ["Stratified k-fold (recommended)", "K-fold", "Hold-out", "Monte Carlo", "Bootstrap", "Leave-one-out"],
}
ON_RESULT = {
    "Metric": ["Accuracy", "Balanced accuracy", "F1", "ROC AUC", "Log loss", "Precision"],
    "Look into a fold": ["None", "Fold 1", "Fold 2", "Fold 3", "Fold 4", "Fold 5"],
    "Page": ["Validate", "Data", "Predict"] * 5 + ["Validate"],
}
ON_PREDICT = {"False alarms": [str(cost) for cost in range(2, 8)]}
STEPPED = ("Folds", "False alarms")
# The pages take different times, so a median over all would describe none.
PAGE_PARTS = {f"Page, to {page}": slice(place, None, 3) for place, page in enumerate(ON_RESULT["Page"][1:4])}

STOPWATCH = """
const watch = window.watch = { clicked: 0, changed: 0 };
for (const kind of ["pointerup", "click", "keydown"])
  addEventListener(kind, () => watch.clicked = performance.now(), true);
// A grid writes a hidden copy of itself into its canvas, for screen readers, on a timer after it is drawn.
const isShown = target =>
  !target.closest?.("canvas") && (target.parentElement ?? target).closest?.("[data-testid=stMain]");
new MutationObserver(changes => {
  if (changes.some(({ target }) => isShown(target)))
    requestAnimationFrame(() => watch.changed = performance.now());
}).observe(document, { subtree: true, childList: true, characterData: true });
"""
AT_REST = f"() => watch.changed > watch.clicked && performance.now() - watch.changed > 500 && ({IDLE})()"
WAITED = "watch.changed - watch.clicked"
FIGURES = """() => [...document.querySelectorAll('.js-plotly-plot')].map(({ data, layout }) =>
    JSON.parse(JSON.stringify({ data, layout }, (key, value) => key == '_inputArray' ? undefined : value)))"""


class Visitor:
    def __init__(self, page: Page) -> None:
        self.page, self.received = page, 0
        page.add_init_script(STOPWATCH)
        page.on("websocket", lambda socket: socket.on("framereceived", self._count))

    def _count(self, frame: bytes | str) -> None:
        self.received += len(frame)

    def visit(self, url: str) -> None:
        self.page.goto(url)
        settle(self.page)

    def fill(self, control: str, value: str) -> None:
        (field := self.page.get_by_role("spinbutton", name=control)).fill(value)
        field.press("Enter")
        settle(self.page)

    def change(self, control: str, value: str) -> float:
        """Milliseconds from the click to the frame with the last visible change to the main part of the page."""
        page = self.page
        if control in STEPPED:
            field = page.get_by_test_id("stNumberInput").filter(has_text=control)
            field.get_by_test_id("stNumberInputStepUp").first.click()
        elif control == "Page":
            page.get_by_test_id("stTopNavLink").filter(has_text=value).last.click()
        else:
            # Choosing a fold soon scrolls down to its rows, and any scrolling closes an open list.
            page.wait_for_timeout(500 * (control == "Look into a fold"))
            (box := page.get_by_role("combobox", name=control)).evaluate("box => box.scrollIntoView({block: 'center'})")
            page.wait_for_timeout(200)
            box.click()
            page.get_by_role("option", name=value, exact=True).click()
        page.wait_for_function(AT_REST, polling=100)
        return page.evaluate(WAITED)

    def go_through(self, control: str, values: list[str]) -> tuple[list[float], dict[str, list], int]:
        """The time of each change, the figures at each value, and the most bytes that one change brought."""
        times, figures, sizes = [], {values[0]: self.page.evaluate(FIGURES)}, []
        for value in values[1:]:
            self.received = 0
            times.append(self.change(control, value))
            sizes.append(self.received)
            figures[value] = self.page.evaluate(FIGURES)
        return times, figures, max(sizes)


def made_up(rows: int, folder: Path) -> Path:
    random = np.random.default_rng(0)
    X = random.normal(size=(rows, 10)).round(4)
    y = np.where(X[:, :3].sum(axis=1) + random.normal(size=rows) > 0.5, "yes", "no")
    pd.DataFrame(X).add_prefix("x").assign(outcome=y).to_parquet(path := folder / f"{rows}.parquet")
    return path


def on_result(visitor: Visitor, url: str, table: Path) -> dict[str, tuple]:
    visitor.visit(url)
    upload(visitor.page, table)
    if (run := visitor.page.get_by_role("button", name="Run")).is_visible():
        run.click()
        settle(visitor.page)
    visitor.fill("Folds", "5")
    found = {control: visitor.go_through(control, values) for control, values in ON_RESULT.items()}
    visitor.change("Page", "Predict")
    for control, values in ON_PREDICT.items():
        visitor.fill(control, values[0])
        found[control] = visitor.go_through(control, values)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000, help="of the large table")
    rows = parser.parse_args().rows
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        folder, visitor, ours = Path(name), Visitor(new_page(browser)), {}
        with serving() as url:
            small = on_result(visitor, url, made_up(1_000, folder))
            for control, values in ON_SAMPLE.items():
                visitor.visit(url)
                ours[control] = visitor.go_through(control, values)
            ours |= on_result(visitor, url, made_up(rows, folder))

        print(
            "| Change | Table | Foldwise, median (slowest) | Bare page | Ratio of medians | Sent | Sent at 1,000 rows |"
        )
        print("|---|---|--:|--:|--:|--:|--:|")
        options = ["--server.address", "127.0.0.1", "--server.headless", "true", "--browser.gatherUsageStats", "false"]
        command = [sys.executable, "-m", "streamlit", "run", str(BARE), "--server.fileWatcherType", "none", *options]
        with serving(command, env=os.environ | {"FIGURES": name}) as url:
            for control, values in (ON_SAMPLE | ON_RESULT | ON_PREDICT).items():
                times, figures, sent = ours[control]
                (folder / f"{control}.json").write_text(json.dumps(figures))
                visitor.visit(f"{url}/?control={control}")
                bare = visitor.go_through(control, values)[0]
                table = f"{rows:,} rows" if control in small else "Breast cancer sample"
                sizes = [f"{sent / 1000:.0f} kB", f"{small[control][2] / 1000:.0f} kB" if control in small else ""]
                for title, part in (PAGE_PARTS if control == "Page" else {control: slice(None)}).items():
                    cells = [title, table, *(f"{median(t[part]):.0f} ms ({max(t[part]):.0f})" for t in (times, bare))]
                    cells += [f"{median(times[part]) / median(bare[part]):.1f}×", *sizes]
                    print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
