"""What runs on a Dask worker. Importing this module needs Dask."""

from pickle import PickleBuffer
from typing import Any

from distributed import WorkerPlugin, get_worker

from cvcore.runtime.pool import Batch, shared_pool
from cvcore.runtime.work import Pickled, Reply, unpack

_cancelled: set[Any] = set()


class Opaque:
    """Keeps Dask from reading a tuple as a task graph."""

    def __init__(self, packed: Pickled) -> None:
        self.packed = packed


class Cancellations(WorkerPlugin):
    """Notes the running tasks that nobody waits for any more."""

    name = "foldwise-cancellations"
    idempotent = True

    def transition(self, key: Any, start: str, finish: str, **details: Any) -> None:
        if (start, finish) == ("executing", "released"):
            _cancelled.add(key)
        else:
            _cancelled.discard(key)


def perform(work: Opaque, task: Opaque) -> Reply | None:
    """Return the task's reply. Dask's threads cannot be stopped, so the task goes to a process that can."""
    key, pool = get_worker().get_current_task(), shared_pool()
    pickled, buffers = work.packed
    with pool.queued(Batch((pickled, [*map(PickleBuffer, buffers)]), [unpack(task.packed)], None)) as batch:
        while key not in _cancelled:
            if found := pool.reply(batch):
                return found[1]
    return None
