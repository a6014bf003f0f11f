"""This process's workers, shared fairly between everyone who has tasks for them."""

import atexit
import os
import threading
import time
from collections import Counter, deque
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from queue import Empty, SimpleQueue
from typing import Any

from joblib import cpu_count

from cvcore.runtime.jobs import POLL_SECONDS, WorkerLost
from cvcore.runtime.work import Pickled, Reply, Unsendable
from cvcore.runtime.worker import Worker

CORES = cpu_count()

PATIENCE = 0.25
"""Seconds that long fits may hold every core before a newcomer gets one more worker. It doubles with each."""
GRACE = 0.7
"""Seconds that a cancelled task may run on, because a killed worker takes longer than that to replace."""
MOST_IDLE_SECONDS = 120


class Batch:
    """The tasks of one call."""

    def __init__(self, work: Pickled, tasks: Sequence[Any], owner: Hashable) -> None:
        self.work, self.tasks, self.owner = work, tasks, owner
        self.pending = deque(range(len(tasks)))
        self.replies: SimpleQueue[tuple[int, Reply]] = SimpleQueue()
        self.running = 0
        self.due = time.monotonic()
        """Its place in the queue. The longer its last task took, the further back it goes."""


class Pool:
    """Each worker has a thread here, which fetches it the next task."""

    def __init__(self) -> None:
        self.workers: list[Worker] = []
        self.kept = 0
        """How many workers to have at hand, busy or not."""
        self._starting: set[Worker] = set()
        self._running: dict[Worker, tuple[Batch, float]] = {}
        self._batches: list[Batch] = []
        self._changed = threading.Condition()
        atexit.register(self.close)

    @property
    def ready(self) -> int:
        return len(self.workers) - len(self._starting)

    @contextmanager
    def queued(self, batch: Batch) -> Iterator[Batch]:
        """Queue the batch. On leaving, its waiting tasks are dropped and its running ones are stopped."""
        with self._changed:
            self._batches.append(batch)
            self._changed.notify_all()
        try:
            yield batch
        finally:
            self._remove(batch)

    def reply(self, batch: Batch) -> tuple[int, Reply] | None:
        """Return a finished task's position and reply, or None if none ends within `POLL_SECONDS`."""
        self.start_needed()
        try:
            return batch.replies.get(timeout=POLL_SECONDS)
        except Empty:
            return None

    def take(self, batch: Batch) -> int | None:
        """Return the position of a waiting task for the caller to run itself, or None if there is none."""
        with self._changed:
            return batch.pending.popleft() if batch.pending else None

    def _remove(self, batch: Batch) -> None:
        with self._changed:
            self._batches.remove(batch)
            self._changed.notify_all()
            if batch.running:
                timer = threading.Timer(GRACE, self._kill, [batch])
                timer.daemon = True
                timer.start()

    def start_needed(self, most_starting: int = CORES) -> None:
        """Start the workers that are needed now."""
        with self._changed:
            waiting = sum(len(batch.pending) for batch in self._batches)
            needed = min(CORES, len(self._running) + waiting)
            if self._fairest():
                needed = max(needed, len(self._running) + 1)
                self._changed.notify()
            if not self._starting and len(self.workers) < self.kept:
                needed = max(needed, len(self.workers) + 1)
            for _ in range(min(needed - len(self.workers), most_starting - len(self._starting))):
                self._start()

    def warm_up(self, count: int) -> None:
        with self._changed:
            self.kept = max(self.kept, count)
            for _ in range(count - len(self.workers)):
                self._start()
            self._changed.wait_for(lambda: not self._starting)

    def close(self) -> None:
        for worker in list(self.workers):
            worker.process.kill()

    def _start(self) -> None:
        worker = Worker()
        self.workers.append(worker)
        self._starting.add(worker)
        threading.Thread(target=self._drive, args=(worker,), name="foldwise worker", daemon=True).start()

    def _drive(self, worker: Worker) -> None:
        try:
            worker.wait_until_ready()
        except WorkerLost as error:
            with self._changed:
                self._drop(worker)
                for batch in self._batches if not self.workers else ():
                    batch.replies.put((-1, Reply(error=error)))
            return
        with self._changed:
            self._starting.remove(worker)
            self._changed.notify_all()
        while self._run_next(worker):
            pass
        worker.close()

    def _run_next(self, worker: Worker) -> bool:
        with self._changed:
            if not (batch := self._wait_for_batch(worker)):
                self._drop(worker)
                return False
            index, started = batch.pending.popleft(), time.monotonic()
            self._running[worker] = (batch, started)
            batch.running += 1
        try:
            reply = worker.run(batch.work, batch.tasks[index])
        except (WorkerLost, Unsendable) as error:
            reply = Reply(error=error)
        except MemoryError as error:
            worker.close()
            reply = Reply(error=error)
        with self._changed:
            del self._running[worker]
            batch.running -= 1
            batch.due = 2 * time.monotonic() - started
        batch.replies.put((index, reply))
        return True

    def _wait_for_batch(self, worker: Worker) -> Batch | None:
        while worker.process.poll() is None:
            if batch := self._fairest():
                return batch
            if worker.holding and not any(batch.work is worker.holding for batch in self._batches):
                worker.forget()
            if not self._changed.wait(MOST_IDLE_SECONDS) and len(self.workers) > self.kept:
                break
        return None

    def _fairest(self) -> Batch | None:
        """Return the batch whose turn it is, or None if no task may start now."""
        waiting = [batch for batch in self._batches if batch.pending]
        if (extra := len(self._running) - CORES) >= 0:
            youngest = max(started for _, started in self._running.values())
            if time.monotonic() - youngest < PATIENCE * 2**extra:
                return None
            waiting = [batch for batch in waiting if not batch.running]
        shares = Counter(batch.owner for batch, _ in self._running.values())
        return min(waiting, key=lambda batch: (shares[batch.owner], batch.running, batch.due), default=None)

    def _drop(self, worker: Worker) -> None:
        self.workers.remove(worker)
        self._starting.discard(worker)
        self._changed.notify_all()

    def _kill(self, batch: Batch) -> None:
        with self._changed:
            for worker in [worker for worker, (its, _) in self._running.items() if its is batch]:
                worker.process.kill()
                worker.process.wait()  # or it could be handed someone else's task while it dies


_pool_of = cache(lambda process_id: Pool())
_pool_of(os.getpid())


def shared_pool() -> Pool:
    """Return this process's pool. A forked child gets its own, and so never talks to its parent's workers."""
    return _pool_of(os.getpid())
