"""The same tasks on a Dask cluster, when the environment names its scheduler."""

import os
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from importlib.util import find_spec
from itertools import islice
from queue import Empty, SimpleQueue
from typing import Any

from cvcore.runtime.jobs import POLL_SECONDS, WorkerLost, checkpoint
from cvcore.runtime.work import Pickled, Reply, Work, pack

VARIABLE = "FOLDWISE_DASK_SCHEDULER"
PACKAGE = "cvcore"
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

    from cvcore.runtime.dask_worker import Cancellations

    address = scheduler_address()
    with _connecting:
        if address not in _clients or _clients[address].status != "running":
            client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
            if not all([client.run_on_scheduler(find_spec, PACKAGE), *client.run(find_spec, PACKAGE).values()]):
                client.close()
                raise WorkerLost(
                    "Foldwise is not installed on all of the Dask cluster. Install the server's version of it for the "
                    "scheduler and for every worker, and start them again."
                )
            client.register_plugin(Cancellations())
            _clients[address] = client
        return _clients[address]


def _run(client: Any, work: Pickled, tasks: Sequence[Any]) -> Iterator[tuple[int, Any]]:
    from cvcore.runtime.dask_worker import Opaque, perform

    sent = client.scatter(Opaque(work), hash=False, timeout=CONNECT_SECONDS)
    # No more in flight than there are threads, so that other visitors' tasks get their turns.
    room = max(sum(client.nthreads().values()), 1)
    pending = enumerate(tasks)
    running: dict[int, Any] = {}
    replies: SimpleQueue[tuple[int, Reply]] = SimpleQueue()
    try:
        while True:
            for index, task in islice(pending, room - len(running)):
                running[index] = client.submit(perform, sent, Opaque(pack(task)), pure=False)
                threading.Thread(target=_fetch, args=(running[index], index, replies), daemon=True).start()
            if not running:
                return
            checkpoint()
            if sent.status != "finished":
                raise CancelledError
            with suppress(Empty):
                index, reply = replies.get(timeout=POLL_SECONDS)
                running.pop(index).release()
                yield index, reply.result()
    finally:
        if client.status == "running":
            client.cancel([*running.values(), sent])


def _fetch(future: Any, index: int, replies: SimpleQueue[tuple[int, Reply]]) -> None:
    # In a thread of its own, because it can wait for ever if a worker dies while handing over its result.
    try:
        replies.put((index, future.result()))
    except Exception as error:
        replies.put((index, Reply(error=error)))
