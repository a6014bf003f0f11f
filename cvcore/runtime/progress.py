"""How much of a piece of work is done, and the bar that shows it in a notebook or a terminal."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from functools import wraps
from typing import ParamSpec, TextIO, TypeVar

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")

QUIET_SECONDS = 2.0
"""Work that ends sooner shows no bar."""
REDRAW_SECONDS = 0.5
LOOK = "{desc} {percentage:3.0f}% |{bar:30}| {elapsed}"


class Progress:
    def __init__(self) -> None:
        self.share_done = 0.0
        self.advanced = time.monotonic()
        self.span = (0.0, 1.0)
        """Where the current part starts, and its share of the whole."""

    def advance(self, share: float) -> None:
        """Say how much of the current part is done."""
        start, width = self.span
        self.share_done, self.advanced = min(start + width * share, 1), time.monotonic()


watched: ContextVar[Progress | None] = ContextVar("progress", default=None)
"""The progress that this thread's work reports to, if anyone is watching."""


def advance(share: float) -> None:
    """Say how much of the current part is done, to whoever watches."""
    if progress := watched.get():
        progress.advance(share)


def with_progress(label: str) -> Callable[[Callable[Arguments, Value]], Callable[Arguments, Value]]:
    """Give a public function a progress bar in notebooks. Work inside other watched work adds to that one's bar."""

    def decorate(function: Callable[Arguments, Value]) -> Callable[Arguments, Value]:
        @wraps(function)
        def shown(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Value:
            # A notebook paints whatever goes to stderr as a warning.
            with progress_bar(label, sys.stdout if _in_notebook() else None):
                return function(*arguments, **keywords)

        return shown

    return decorate


@contextmanager
def progress_bar(label: str, stream: TextIO | None) -> Iterator[None]:
    """Draw the progress of the work in this block on `stream` once it proves long, and clear it at the end."""
    if stream is None or watched.get():
        yield
        return
    progress, ended = Progress(), threading.Event()
    # In its own thread, the clock runs on through a long fit. The context tells a notebook which cell this is.
    drawing = threading.Thread(target=copy_context().run, args=(_draw, label, stream, progress, ended), daemon=True)
    token = watched.set(progress)
    drawing.start()
    try:
        yield
    finally:
        watched.reset(token)
        ended.set()
        drawing.join()


def _draw(label: str, stream: TextIO, progress: Progress, ended: threading.Event) -> None:
    from tqdm import tqdm

    with tqdm(desc=label, total=1, file=stream, leave=False, delay=QUIET_SECONDS, bar_format=LOOK, miniters=0) as bar:
        while not ended.wait(REDRAW_SECONDS):
            bar.update(max(min(progress.share_done, 0.99) - bar.n, 0))


def _in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")
