"""A class on one server, each moving a slider on a sample: how long they wait, and whether each gets their own result.

Each visitor is a Chromium page with its own storage. Beside the server these mostly time each other, so with
`--no-drawing` the visitors only send a browser's messages, and the waits are the server's part.
"""

import argparse
import asyncio
import json
import os
import random
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial

import numpy as np
from playwright.async_api import Browser, async_playwright
from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import connect

import cvcore
from benchmarks.browser import AT_REST, FIGURES, STOPWATCH, WAITED
from cvcore.models import MODELS
from cvcore.samples import SAMPLES
from pages.shared.state import link
from pages.shared.widgets.text import literal
from tests.browser.driving import LAUNCH, serving

SLIDERS = {"knn": "n_neighbors", "tree": "max_depth", "logistic": "C"}
TABLES = ("breast_cancer", "wine")
PAUSE_SECONDS = (2, 6)
MOST_SECONDS = 1200
SETTINGS = "Model settings"
ERRORS = "[data-testid=stException], [data-testid=stAlertContentError], [role=dialog]"
# A deeper tree can give the very same page, so the end of a run counts as a change too.
RUN_ENDS = """
new MutationObserver(() => watch.changed = performance.now())
  .observe(document, { subtree: true, attributeFilter: ["data-test-script-state"] });
"""


class Pupil(ABC):
    """No two have the same seed, so no two should ever see the same fold scores."""

    def __init__(self, url: str, seed: int) -> None:
        self.url, self.seed, self.random, self.errors = url, seed, random.Random(seed), 0
        self.table, self.model = TABLES[seed % len(TABLES)], list(SLIDERS)[seed % len(SLIDERS)]
        self.setting = MODELS[self.model].settings[SLIDERS[self.model]]
        self.values = list(self.setting.choices or range(int(self.setting.low), int(self.setting.high)))
        self.seen: list[list[float]] = []

    def query(self, step: int) -> str:
        slider = f"model.{self.model}.{SLIDERS[self.model]}={link.encode(self.values[step])}"
        seed = f"&seed={self.seed}" if self.seed else ""
        return f"data={self.table}{seed}&model={self.model}&{slider}"

    @abstractmethod
    async def arrive(self) -> float:
        """Seconds until the page is complete. The slider is then within reach."""

    @abstractmethod
    async def slide_to(self, step: int) -> tuple[float, list[dict]]:
        """Seconds until the page is complete, and its figures."""

    async def move_slider(self, pause: tuple[float, float] = (0, 0)) -> float:
        await asyncio.sleep(self.random.uniform(*pause))
        seconds, figures = await self.slide_to(len(self.seen) + 1)
        traces = (trace for figure in figures for trace in figure["data"])
        self.seen.append(
            next((each["x"] for each in traces if each.get("xaxis") == "x3" and each["type"] == "bar"), [])
        )
        return seconds

    def wrong_results(self) -> int:
        problem = cvcore.define_problem(SAMPLES[self.table].load(), SAMPLES[self.table].target)
        wrong = 0
        for value, shown in zip(self.values[1:], self.seen, strict=False):
            model = cvcore.Model(self.model, **{SLIDERS[self.model]: value})
            own = cvcore.evaluate(problem, model, seed=self.seed).score().folds
            wrong += len(shown) != len(own) or not np.allclose(shown, own, atol=1e-4)
        return wrong


class InChromium(Pupil):
    door = asyncio.Semaphore(4)
    """Loading Streamlit's scripts keeps a core busy for seconds, so only this many do it at once."""

    def __init__(self, browser: Browser, url: str, seed: int) -> None:
        super().__init__(url, seed)
        self.browser = browser

    async def arrive(self) -> float:
        self.page = page = await self.browser.new_page(viewport={"width": 1280, "height": 720})
        page.set_default_timeout(MOST_SECONDS * 1000)
        page.on("pageerror", self._count_error)
        await page.add_init_script(STOPWATCH + RUN_ENDS)
        async with self.door:
            await page.goto(f"{self.url}/?{self.query(0)}")
            seconds = await self._wait(0)
        await page.get_by_text(SETTINGS).click()
        await page.get_by_role("slider", name=self.setting.label).wait_for(state="attached")
        return seconds

    async def slide_to(self, step: int) -> tuple[float, list[dict]]:
        await self.page.get_by_role("slider", name=self.setting.label).press("ArrowRight")
        return await self._wait(step), await self.page.evaluate(FIGURES)

    async def _wait(self, step: int) -> float:
        drawn = "document.querySelector('.js-plotly-plot .barlayer')"
        done = f"query => location.search == '?' + query && {drawn} && ({AT_REST})()"
        await self.page.wait_for_function(
            f"query => document.querySelector('{ERRORS}') || ({done})(query)", arg=self.query(step), polling=250
        )
        self.errors += await self.page.locator(ERRORS).count()
        return await self.page.evaluate(WAITED) / 1000

    def _count_error(self, error: Exception) -> None:
        print(f"Visitor {self.seed}: {error}")
        self.errors += 1


class NotDrawing(Pupil):
    async def arrive(self) -> float:
        address = self.url.replace("http", "ws") + "/_stcore/stream"
        self.socket = await connect(address, origin=self.url, max_size=None, ping_interval=None, proxy=None)
        seconds = await self._rerun()
        await self._rerun(WidgetState(id=self.expander, bool_value=True))
        return seconds

    async def slide_to(self, step: int) -> tuple[float, list[dict]]:
        state = WidgetState(id=next(e.slider.id for e in self.elements if e.slider.label == self.setting.label))
        if self.setting.choices:
            state.string_array_value.data.append(literal(self.setting.written(self.values[step])))
        else:
            state.double_array_value.data.append(self.values[step])
        seconds = await self._rerun(state)
        return seconds, [json.loads(each.plotly_chart.spec) for each in self.elements if each.HasField("plotly_chart")]

    async def _rerun(self, *widgets: WidgetState) -> float:
        """Seconds until the page is complete, polling as a browser does while work is in the background."""
        started, message = time.perf_counter(), BackMsg()
        message.rerun_script.query_string = self.query(0)
        message.rerun_script.widget_states.widgets.extend(widgets)
        while True:
            await self.socket.send(message.SerializeToString())
            poll = await self._read_run()
            if not any(each.HasField("progress") for each in self.elements):
                return time.perf_counter() - started
            if poll:
                interval, message.rerun_script.fragment_id = poll.interval, poll.fragment_id
                message.rerun_script.is_auto_rerun = True
            await asyncio.sleep(interval)

    async def _read_run(self):
        poll = None
        while True:
            message = ForwardMsg.FromString(await self.socket.recv())
            kind = message.WhichOneof("type")
            if kind == "new_session":
                self.elements, poll = [], None
            elif kind == "auto_rerun":
                poll = message.auto_rerun
            elif kind == "delta" and message.delta.HasField("new_element"):
                self.elements.append(element := message.delta.new_element)
                self.errors += element.HasField("exception") or element.alert.format == Alert.ERROR
            elif kind == "delta" and message.delta.add_block.expandable.label == SETTINGS:
                self.expander = message.delta.add_block.expandable.id
            elif kind == "script_finished" and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                return poll


async def lesson(join: Callable[[int], Pupil], size: int, moves: int) -> tuple[list[Pupil], dict[str, list[float]]]:
    async def explore(pupil: Pupil, pause: tuple[float, float]) -> list[float]:
        return [await pupil.move_slider(pause) for _ in range(moves)]

    teacher, pupils = join(size), [join(seed) for seed in range(size)]
    await teacher.arrive()
    await asyncio.sleep(8)  # the server's workers start
    waits = {"One visitor alone moves a slider": await explore(teacher, (0.2, 0.2))}
    waits[f"{size} open the page"] = await asyncio.gather(*(each.arrive() for each in pupils))
    paced = await asyncio.gather(*(explore(each, PAUSE_SECONDS) for each in pupils))
    waits["Each moves a slider, then pauses {} to {} seconds".format(*PAUSE_SECONDS)] = np.concatenate(paced).tolist()
    waits["All move a slider at the same instant"] = await asyncio.gather(*(each.move_slider() for each in pupils))
    return pupils, waits


async def lesson_in_chromium(url: str, size: int, moves: int) -> tuple[list[Pupil], dict[str, list[float]]]:
    os.nice(10)  # in a real class the browsers do not take the server's cores
    async with async_playwright() as playwright:
        return await lesson(partial(InChromium, await playwright.chromium.launch(**LAUNCH), url), size, moves)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visitors", type=int, default=30, choices=range(1, 61), metavar="1..60")
    parser.add_argument("--moves", type=int, default=8, choices=range(1, 9), metavar="1..8")
    parser.add_argument("--no-drawing", action="store_true")
    arguments = parser.parse_args()
    with serving() as url:
        teach = partial(lesson, partial(NotDrawing, url)) if arguments.no_drawing else partial(lesson_in_chromium, url)
        pupils, waits = asyncio.run(asyncio.wait_for(teach(arguments.visitors, arguments.moves), MOST_SECONDS))
    print("| What happens | Redraws | Median wait | 95th percentile | Longest |\n|---|--:|--:|--:|--:|")
    for event, seconds in waits.items():
        figures = " | ".join(f"{each:.2f} s" for each in np.percentile(seconds, [50, 95, 100]))
        print(f"| {event} | {len(seconds)} | {figures} |")
    errors, wrong = sum(each.errors for each in pupils), sum(each.wrong_results() for each in pupils)
    checked = sum(len(each.seen) for each in pupils)
    print(f"\nErrors shown: {errors}. Fold boards that were not the visitor's own: {wrong} of {checked}.")
    raise SystemExit(bool(errors or wrong))


if __name__ == "__main__":
    main()
