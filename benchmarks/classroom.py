"""A class on one server, each moving a slider on a sample: how long they wait, and whether each gets their own result.

The visitors send a browser's messages but draw nothing, because 30 browsers beside the server would mostly time
each other.
"""

import argparse
import asyncio
import json
import random
import time
from dataclasses import dataclass, field

import numpy as np
from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.Element_pb2 import Element
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection, connect

import cvcore
from cvcore.models import MODELS
from cvcore.samples import SAMPLES
from pages.shared.text import literal
from tests.browser.driving import serving

SLIDERS = {"knn": "n_neighbors", "tree": "max_depth", "logistic": "C"}
TABLES = ("breast_cancer", "wine")
PAUSE_SECONDS = (2, 6)
MOST_SECONDS = 150


@dataclass
class Pupil:
    """No two have the same seed, so no two should ever see the same fold scores."""

    seed: int
    socket: ClientConnection
    elements: list[Element] = field(default_factory=list)
    seen: list[tuple[object, list[float]]] = field(default_factory=list)
    errors: int = 0

    def __post_init__(self) -> None:
        self.table, self.model = TABLES[self.seed % len(TABLES)], list(SLIDERS)[self.seed % len(SLIDERS)]
        self.setting = MODELS[self.model].settings[SLIDERS[self.model]]
        self.random = random.Random(self.seed)
        values = [each for each in self.setting.choices or range(1, 30) if each != self.setting.default]
        self.values = self.random.sample(values, len(values))

    async def rerun(self, *widgets: WidgetState) -> float:
        """Seconds until the page is complete, polling as a browser does while work is in the background."""
        started, message = time.perf_counter(), BackMsg()
        message.rerun_script.query_string = f"data={self.table}&model={self.model}&seed={self.seed}"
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
            elif kind == "script_finished" and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                return poll

    async def move_slider(self, pause: tuple[float, float] = (0, 0)) -> float:
        await asyncio.sleep(self.random.uniform(*pause))
        value = self.values.pop()
        state = WidgetState(id=next(e.slider.id for e in self.elements if e.slider.label == self.setting.label))
        if self.setting.choices:
            state.string_array_value.data.append(literal(self.setting.written(value)))
        else:
            state.double_array_value.data.append(value)
        seconds = await self.rerun(state)
        self.seen.append((value, self._fold_scores()))
        return seconds

    def _fold_scores(self) -> list[float]:
        charts = [json.loads(each.plotly_chart.spec) for each in self.elements if each.HasField("plotly_chart")]
        traces = (trace for chart in charts for trace in chart["data"])
        return next((trace["x"] for trace in traces if trace.get("xaxis") == "x3" and trace["type"] == "bar"), [])

    def wrong_results(self) -> int:
        problem = cvcore.define_problem(SAMPLES[self.table].load(), SAMPLES[self.table].target)
        wrong = 0
        for value, shown in self.seen:
            model = cvcore.Model(self.model, **{SLIDERS[self.model]: value})
            own = cvcore.evaluate(problem, model, seed=self.seed).score().folds
            wrong += len(shown) != len(own) or not np.allclose(shown, own, atol=1e-4)
        return wrong


async def lesson(url: str, size: int, moves: int) -> tuple[list[Pupil], dict[str, list[float]]]:
    async def join(seed: int) -> Pupil:
        address = url.replace("http", "ws") + "/_stcore/stream"
        return Pupil(seed, await connect(address, origin=url, max_size=None, ping_interval=None, proxy=None))

    async def explore(pupil: Pupil, pause: tuple[float, float]) -> list[float]:
        return [await pupil.move_slider(pause) for _ in range(moves)]

    teacher = await join(size)
    await teacher.rerun()
    await asyncio.sleep(8)  # the server's workers start
    waits = {"One visitor alone moves a slider": await explore(teacher, (0.2, 0.2))}
    pupils = await asyncio.gather(*map(join, range(size)))
    waits[f"{size} open the page at the same instant"] = await asyncio.gather(*(each.rerun() for each in pupils))
    paced = await asyncio.gather(*(explore(each, PAUSE_SECONDS) for each in pupils))
    waits["Each moves a slider every {} to {} seconds".format(*PAUSE_SECONDS)] = np.concatenate(paced).tolist()
    waits["All move a slider at the same instant"] = await asyncio.gather(*(each.move_slider() for each in pupils))
    await asyncio.gather(*(each.socket.close() for each in (teacher, *pupils)))
    return pupils, waits


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visitors", type=int, default=30, choices=range(1, 61), metavar="1..60")
    parser.add_argument("--moves", type=int, default=8, choices=range(1, 11), metavar="1..10")
    arguments = parser.parse_args()
    with serving() as url:
        pupils, waits = asyncio.run(asyncio.wait_for(lesson(url, arguments.visitors, arguments.moves), MOST_SECONDS))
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
