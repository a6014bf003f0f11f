"""One visitor's work: the requests that are wanted now, by key, and the results of earlier ones."""

import threading
import time
import weakref
from collections.abc import Callable, Collection, Hashable
from typing import Any, Literal, SupportsFloat

from cvcore.runtime.jobs import POLL_SECONDS, Job, crowding
from cvcore.runtime.result_cache import ByteCache

State = Literal["trying", "running", "offered", "stopped", "failed", "done"]
"""Work is "trying" until its time has been estimated, and "offered" if that was too long to go on unasked."""

TRIAL_SECONDS = 1.0
"""Work starts at once, and is estimated only if it outlasts this. So quick work never pays for an estimate."""
SLOW_SECONDS = 10.0
"""If the estimate is above this, it stops and waits to be asked."""
ABSENT_SECONDS = 20.0
"""Work stops when its visitor has been gone this long, which is enough for a reload or a dropped connection."""

RESULTS = ByteCache(512 * 2**20)


class Request:
    """One piece of work, from its first try to its value. `seconds()` says how long all of it would take."""

    def __init__(
        self,
        compute: Callable[[], Any],
        seconds: Callable[[], SupportsFloat] | None,
        owner: Hashable,
        present: Callable[[], bool],
    ) -> None:
        self.cost: SupportsFloat | None = None
        self._compute, self._seconds, self._owner, self._present = compute, seconds, owner, present
        self._offered = False
        self._start()

    @property
    def estimate(self) -> float | None:
        return None if self.cost is None else float(self.cost)

    @property
    def state(self) -> State:
        job = self.job
        if job.wait(0) and job.succeeded:
            return "done"
        if job.cancelled:
            return "offered" if self._offered else "stopped"
        if job.wait(0):
            return "failed"
        return "trying" if self._seconds else "running"

    def run(self) -> None:
        """Start again, however long it takes."""
        if self.state in ("offered", "stopped", "failed"):
            self._seconds, self._offered = None, False
            self._start()

    def _start(self) -> None:
        self.job = Job(self._compute, self._owner)
        threading.Thread(target=self._watch, args=(self.job,), name="foldwise watch", daemon=True).start()

    def _watch(self, job: Job) -> None:
        pilot: Job | None = None
        last_seen, worked = time.monotonic(), 0.0
        while not job.wait(POLL_SECONDS) and not job.cancelled:
            now = time.monotonic()
            if self._present():
                last_seen = now
            elif now - last_seen > ABSENT_SECONDS:
                job.cancel()
            worked += POLL_SECONDS / crowding()  # on a busy server, pilots for quick work would only add to the crowd
            if self._seconds and not pilot and worked > TRIAL_SECONDS:
                pilot = Job(self._seconds, self._owner)
            if self._seconds and pilot and pilot.wait(0):
                self.cost = pilot.value
                if (self.estimate or 0) > SLOW_SECONDS:
                    self._offered = True
                    job.cancel()
                self._seconds = None
        if pilot:
            pilot.cancel()


class SessionJobs:
    """`present()` says whether the visitor is still there."""

    def __init__(self, present: Callable[[], bool] = lambda: True, results: ByteCache = RESULTS) -> None:
        self.requests: dict[Hashable, Request] = {}
        self._present, self._results = present, results
        self._owner = object()
        self._lock = threading.Lock()
        self.close = weakref.finalize(self, _abandon, self.requests, results, self._owner)
        """Call it to stop all the work and forget its results. It is also called when this object is freed."""

    def request(
        self, key: Hashable, compute: Callable[[], Any], seconds: Callable[[], SupportsFloat] | None = None
    ) -> Request:
        """Return the request for this key. `compute` is started only if no such work is running or known."""
        with self._lock:
            if key not in self.requests:
                known = self._results.pop(self._owner, key)
                work = compute if known is None else lambda: known
                self.requests[key] = Request(work, seconds, self._owner, self._present)
            return self.requests[key]

    def value(self, key: Hashable) -> Any:
        """Return the value of work that is done and still wanted, or None. Nothing is started."""
        request = self.requests.get(key)
        return request.job.value if request else None

    def keep_only(self, keys: Collection[Hashable]) -> None:
        """Stop all other work. Whatever is done is cached for as long as there is room."""
        with self._lock:
            for key in [key for key in self.requests if key not in keys]:
                job = self.requests.pop(key).job
                job.cancel()
                if job.succeeded:
                    self._results.put(self._owner, key, job.value)


def _abandon(requests: dict[Hashable, Request], results: ByteCache, owner: Hashable) -> None:
    while requests:
        requests.popitem()[1].job.cancel()
    results.forget(owner)
