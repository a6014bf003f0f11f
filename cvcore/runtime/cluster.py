"""The same tasks on a Dask cluster, when the environment names its scheduler."""

import os
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from itertools import islice
from pickle import PickleBuffer
from queue import Empty, SimpleQueue
from typing import Any

from cvcore.runtime.jobs import POLL_SECONDS, WorkerLost, checkpoint
from cvcore.runtime.pool import Batch, shared_pool
from cvcore.runtime.work import Parcel, Reply, Work, pack, unpack

VARIABLE = "FOLDWISE_DASK_SCHEDULER"
CONNECT_SECONDS = 5

_clients: dict[str, Any] = {}
_connecting = threading.Lock()


def scheduler_address() -> str:
    return os.environ.get(VARIABLE, "").strip()


def on_cluster(work: Work, tasks: Sequence[Any]) -> Iterator[tuple[int, Any]]:
    """Each task's position and output, as they finish."""
    try:
        from distributed import KilledWorker
    except ImportError:
        raise WorkerLost(
            f"{VARIABLE} is set, but Dask is not installed. Install foldwise[dask], or unset the variable."
        ) from None
    try:
        yield from _run(_client(), pack(work), tasks)
    except (OSError, CancelledError, KilledWorker) as error:
        raise WorkerLost(
            "The Dask cluster did not answer, or lost this work. Try again once its scheduler and workers are running."
        ) from error


def _client() -> Any:
    from distributed import Client

    address = scheduler_address()
    with _connecting:
        if address not in _clients or _clients[address].status != "running":
            _clients[address] = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        return _clients[address]


def _run(client: Any, work: Parcel, tasks: Sequence[Any]) -> Iterator[tuple[int, Any]]:
    sent = client.scatter(_Whole(work), hash=False, timeout=CONNECT_SECONDS)
    # No more in flight than there are threads, so that other visitors' tasks get their turns.
    room = max(sum(client.nthreads().values()), 1)
    pending = enumerate(tasks)
    running: dict[int, Any] = {}
    replies: SimpleQueue[tuple[int, Reply]] = SimpleQueue()
    try:
        while True:
            for index, task in islice(pending, room - len(running)):
                running[index] = client.submit(_perform, sent, _Whole(pack(task)), pure=False)
                threading.Thread(target=_fetch, args=(running[index], index, replies), daemon=True).start()
            if not running:
                return
            checkpoint()
            if sent.status != "finished":
                raise CancelledError
            with suppress(Empty):
                index, reply = replies.get(timeout=POLL_SECONDS)
                running.pop(index).release()
                yield index, reply.opened()
    finally:
        if client.status == "running":
            client.cancel([*running.values(), sent])


def _fetch(future: Any, index: int, replies: SimpleQueue[tuple[int, Reply]]) -> None:
    # In a thread of its own, because it can wait for ever if a worker dies while handing over its result.
    try:
        replies.put((index, future.result()))
    except Exception as error:
        replies.put((index, Reply(error=error)))


class _Whole:
    """Keeps Dask from reading a tuple as a task graph."""

    def __init__(self, parcel: Parcel) -> None:
        self.parcel = parcel


def _perform(work: _Whole, task: _Whole) -> Reply | None:
    """On a Dask worker. Its own threads cannot be stopped, so the task goes to a process that can."""
    from distributed import get_worker

    host, pool = get_worker(), shared_pool()
    record = host.state.tasks[host.get_current_task()]
    pickled, buffers = work.parcel
    with pool.queued(Batch((pickled, [*map(PickleBuffer, buffers)]), [unpack(task.parcel)], None)) as batch:
        while record.state != "cancelled":
            if found := pool.reply(batch):
                return found[1]
    return None
