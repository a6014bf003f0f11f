"""Work in a background thread, and what that work calls to report on itself. Outside a job the calls do nothing."""

import logging
import threading
import time
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextvars import ContextVar
from typing import Any, TypeVar

from cvcore.errors import InputError
from cvcore.runtime.progress import Progress, watched

Item = TypeVar("Item")

POLL_SECONDS = 0.05
"""How often a job that waits for workers looks to see whether it was cancelled."""


class Cancelled(BaseException):
    """Unwinds a cancelled job. Like KeyboardInterrupt, it passes through `except Exception`."""


class WorkerLost(RuntimeError):
    """The work was sound, but whatever ran it went away. Trying again may succeed."""


class Job(Progress):
    """`compute()`, started at once. Jobs with the same `owner` share one fair part of the cores."""

    def __init__(self, compute: Callable[[], Any], owner: Hashable = None) -> None:
        super().__init__()
        self.owner = owner
        self.value: Any = None
        self.error: Exception | None = None
        self.succeeded = self.cancelled = False
        self.partial_results: list[Any] = []
        self.started = time.monotonic()
        self._ended = threading.Event()
        _live.add(self)
        threading.Thread(target=self._run, args=(compute,), name="foldwise job", daemon=True).start()

    def _run(self, compute: Callable[[], Any]) -> None:
        _current.set(self)
        watched.set(self)
        try:
            self.value = compute()
            self.succeeded = True
        except Cancelled:
            pass
        except Exception as error:
            if not isinstance(error, InputError | WorkerLost):
                logging.getLogger(__name__).exception("A background job failed")
            # The traceback would keep every array of the failed work alive.
            error.__context__ = error.__cause__ = None
            self.error = error.with_traceback(None)
        finally:
            self.partial_results = []
            _live.remove(self)
            self._ended.set()

    def wait(self, seconds: float | None = None) -> bool:
        """Whether the job has ended, after waiting at most this long."""
        return self._ended.wait(seconds)

    def cancel(self) -> None:
        self.cancelled = True

    def seconds_left(self, estimate: float | None = None) -> float | None:
        """Return the time left, from the pace so far and the estimate of the whole. None if it is unknown."""
        paced = (self.advanced - self.started) / self.share_done if 0 < self.share_done < 1 else None
        if paced and estimate:
            trust = min(2 * self.share_done, 1)
            paced = trust * paced + (1 - trust) * estimate
        left = self.started + (paced or estimate or 0) - time.monotonic()
        return left if left > 0 else None


_current: ContextVar[Job | None] = ContextVar("job", default=None)
_live: set[Job] = set()


def crowding() -> float:
    """Roughly how many times longer work takes now than it would alone."""
    return max((len(_live) + 1) / 2, 1)


def current_job() -> Job | None:
    return _current.get()


def checkpoint() -> None:
    """Stop here if the job was cancelled. Long loops in this process call it at least once a second."""
    if (job := _current.get()) and job.cancelled:
        raise Cancelled


def parts(items: Sequence[Item], weights: Sequence[float] | None = None) -> Iterator[Item]:
    """Loop over the steps of a longer piece of work, giving each its share of the progress bar. Loops may nest."""
    progress = watched.get()
    if progress is None:
        yield from items
        return
    weights = weights if weights is not None and sum(weights) > 0 else [1] * len(items)
    whole, total = progress.span, sum(weights)
    start = whole[0]
    try:
        for item, weight in zip(items, weights, strict=True):
            checkpoint()
            progress.span = (start, whole[1] * weight / total)
            yield item
            progress.advance(1)
            start += progress.span[1]
    finally:
        progress.span = whole


def announce(partial_result: object) -> None:
    """Let whoever watches the job see a finished part before the rest is done."""
    if job := _current.get():
        job.partial_results.append(partial_result)
