"""One worker process, from both ends of its pipes.

Executors such as loky's can neither stop one task nor keep data in one chosen worker, and we need both.
"""

import gc
import os
import pickle
import subprocess
import sys
import threading
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from queue import SimpleQueue
from typing import IO, Any

import cloudpickle
import sklearn
from joblib import parallel_config
from threadpoolctl import ThreadpoolController

from cvcore.engine.jobs import WorkerLost

Parcel = tuple[bytes, list[Any]]
"""A pickle, and beside it the memory of its arrays, uncopied."""

inside_task: ContextVar[bool] = ContextVar("inside_task", default=False)

# The caller's script is never imported. Ctrl-C is the parent's business, and prints must stay out of the replies.
_START = """
import os, signal, sys
signal.signal(signal.SIGINT, signal.SIG_IGN)
sys.path[:] = sys.argv[1:]
replies = os.fdopen(os.dup(1), "wb")
os.dup2(2, 1)
from cvcore.engine.worker import serve
serve(sys.stdin.buffer, replies)
"""


class Unsendable(Exception):
    """Something cannot cross between processes, so the work has to be done where it is."""


@dataclass(frozen=True, eq=False)
class Work:
    """What all the tasks of one call have in common."""

    function: Callable[[Any, Any], Any]
    shared: Any
    threads: int
    config: dict[str, Any] = field(default_factory=sklearn.get_config)

    def perform(self, task: Any) -> Any:
        """One task, away from the thread that asked for it."""
        # An estimator's own n_jobs gets threads, since workers of workers would escape a kill.
        with conditions(self.threads), sklearn.config_context(**self.config), parallel_config(backend="threading"):
            return self.function(self.shared, task)


@contextmanager
def conditions(threads: int) -> Iterator[None]:
    """The same wherever a task runs, so that its result is too."""
    pools = _thread_pools()
    wider = [library.filepath for library in pools.lib_controllers if library.num_threads > threads]
    token = inside_task.set(True)
    try:
        with pools.select(filepath=wider).limit(limits=threads) if wider else nullcontext():
            yield
    finally:
        inside_task.reset(token)


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


@dataclass(frozen=True)
class Reply:
    output: Any = None
    error: Exception | None = None
    warned: frozenset[tuple[str, type[Warning]]] = frozenset()

    def opened(self) -> Any:
        """Behave as the task would have behaved here."""
        for text, category in self.warned:
            warnings.warn(text, category, stacklevel=2)
        if self.error is not None:
            raise self.error
        return self.output


def pack(value: Any) -> Parcel:
    buffers: list[Any] = []
    try:
        return cloudpickle.dumps(value, protocol=5, buffer_callback=buffers.append), buffers
    except Exception as error:  # a user's estimator may hold anything
        raise Unsendable from error


def unpack(parcel: Parcel) -> Any:
    try:
        return pickle.loads(parcel[0], buffers=parcel[1])
    except Exception as error:
        raise Unsendable from error


def _write(stream: IO[bytes], message: Any) -> None:
    pickle.dump(message, stream, protocol=5)
    stream.flush()


class Worker:
    """The parent's end. It holds the shared data of one call at a time. One thread talks to it; any may kill it."""

    def __init__(self) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        assert self.process.stdin and self.process.stdout
        self._requests, self._replies = self.process.stdin, self.process.stdout
        self.holding: Parcel | None = None

    def wait_until_ready(self) -> None:
        with self._talking():
            pickle.load(self._replies)

    def run(self, work: Parcel, task: Any) -> Reply:
        request = (None if work is self.holding else work, pack(task))
        self.holding = work
        with self._talking():
            _write(self._requests, request)
            return unpack(pickle.load(self._replies))

    def forget(self) -> None:
        self.holding = None
        with suppress(OSError):
            _write(self._requests, None)

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        for stream in (self._requests, self._replies):
            with suppress(OSError):
                stream.close()

    @contextmanager
    def _talking(self) -> Iterator[None]:
        try:
            yield
        except (OSError, EOFError, pickle.UnpicklingError):
            self.close()
            raise WorkerLost(
                "The process doing this work was stopped, most often because the computer ran out of memory. "
                "Try again, or use fewer rows or a simpler model."
            ) from None


def serve(requests: IO[bytes], replies: IO[bytes]) -> None:
    """The worker's end."""
    inbox: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests, inbox), daemon=True).start()
    _thread_pools()
    gc.freeze()  # a full collection over the imported libraries takes longer than a small fit
    held: list[Any] = []
    with suppress(OSError):
        _write(replies, "ready")
        while True:
            _answer(inbox.get(), held, replies)
    os._exit(0)


def _listen(requests: IO[bytes], inbox: SimpleQueue[Any]) -> None:
    # The pipe closes however the parent ends, and that is noticed here even in the middle of a fit.
    try:
        while True:
            inbox.put(pickle.load(requests))
    finally:
        os._exit(0)


def _answer(request: tuple[Parcel | None, Parcel] | None, held: list[Any], replies: IO[bytes]) -> None:
    if request is None or request[0] is not None:
        held.clear()
    if request is None:
        return
    try:
        if request[0] is not None:
            held.append(unpack(request[0]))
        if not held:
            raise Unsendable
        reply = pack(_attempt(held[0], unpack(request[1])))
    except Unsendable:
        reply = pack(Reply(error=Unsendable()))
    _write(replies, reply)


def _attempt(work: Work, task: Any) -> Reply:
    with warnings.catch_warnings(record=True, action="always") as caught:
        try:
            output = work.perform(task)
        except Exception as error:
            error.add_note(f"In a worker process:\n{traceback.format_exc()}")
            return Reply(error=error)
    return Reply(output, warned=frozenset((str(each.message), each.category) for each in caught))
