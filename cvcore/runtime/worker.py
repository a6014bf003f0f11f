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
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from queue import SimpleQueue
from typing import IO, Any

from cvcore.runtime.jobs import WorkerLost
from cvcore.runtime.work import Pickled, Reply, Unsendable, Work, pack, thread_pools, unpack

# The caller's script is never imported. Ctrl-C is the parent's business, and prints must stay out of the replies.
_START = """
import os, signal, sys
signal.signal(signal.SIGINT, signal.SIG_IGN)
sys.path[:] = sys.argv[1:]
replies = os.fdopen(os.dup(1), "wb")
os.dup2(2, 1)
from cvcore.runtime.worker import serve
serve(sys.stdin.buffer, replies)
"""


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
        self.holding: Pickled | None = None

    def wait_until_ready(self) -> None:
        with self._talking():
            pickle.load(self._replies)

    def run(self, work: Pickled, task: Any) -> Reply:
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
    thread_pools()
    gc.freeze()  # a full collection over the imported libraries takes longer than a small fit
    held: list[Any] = []
    with suppress(OSError):
        _write(replies, "ready")
        while True:
            _serve_one(inbox.get(), held, replies)
    os._exit(0)


def _listen(requests: IO[bytes], inbox: SimpleQueue[Any]) -> None:
    # The pipe closes however the parent ends, and that is noticed here even in the middle of a fit.
    try:
        while True:
            inbox.put(pickle.load(requests))
    finally:
        os._exit(0)


def _serve_one(request: tuple[Pickled | None, Pickled] | None, held: list[Any], replies: IO[bytes]) -> None:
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
