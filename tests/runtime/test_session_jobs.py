import gc
import threading
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest

from cvcore import InputError
from cvcore.runtime import session_jobs
from cvcore.runtime.jobs import checkpoint
from cvcore.runtime.result_cache import ByteCache
from cvcore.runtime.session_jobs import SessionJobs
from tests.runtime.chores import until

MEGABYTE = 10**6


def endless():
    until(checkpoint)


def reach(request, state):
    until(lambda: request.state == state, seconds=20)
    return request


def test_the_same_key_keeps_its_job_and_work_that_is_not_kept_stops():
    jobs = SessionJobs()
    first, other = jobs.request(1, endless), jobs.request(2, endless)
    assert jobs.request(1, endless) is first
    jobs.keep_only([2])
    assert first.job.wait(2) and first.state == "stopped"
    assert other.state == "running"
    jobs.close()
    assert other.job.wait(2)


def test_earlier_results_come_back_to_their_visitor_alone():
    ann, bob = SessionJobs(), SessionJobs()
    reach(ann.request(1, lambda: "ann's"), "done")
    ann.keep_only([])
    assert reach(bob.request(1, lambda: "bob's"), "done").job.value == "bob's"
    assert reach(ann.request(1, endless), "done").job.value == "ann's"


def test_quick_work_is_never_estimated():
    asked = []
    reach(SessionJobs().request(1, lambda: 1, lambda: asked.append(1)), "done")
    assert not asked


@pytest.mark.parametrize(("seconds", "state"), [(3, "running"), (600, "offered")])
def test_only_slow_work_waits_to_be_asked(monkeypatch, seconds, state):
    monkeypatch.setattr(session_jobs, "TRIAL_SECONDS", 0)
    allowed, jobs = threading.Event(), SessionJobs()
    request = reach(jobs.request(1, lambda: until(lambda: checkpoint() or allowed.is_set()), lambda: seconds), state)
    assert request.estimate == seconds
    request.run()
    assert request.state == "running"
    assert 0.3 * seconds < request.job.seconds_left(request.estimate) <= seconds
    allowed.set()
    reach(request, "done")


def test_a_failure_is_kept_and_can_be_retried():
    outcomes = ["fine", InputError("Too few rows.")]

    def compute():
        if isinstance(outcome := outcomes.pop(), Exception):
            raise outcome
        return outcome

    jobs = SessionJobs()
    request = reach(jobs.request(1, compute), "failed")
    assert str(request.job.error) == "Too few rows."
    request.run()
    assert reach(request, "done").job.value == "fine"


def test_work_stops_when_its_visitor_has_gone(monkeypatch):
    monkeypatch.setattr(session_jobs, "ABSENT_SECONDS", 0.1)
    here = [True]
    jobs = SessionJobs(lambda: here[0])
    request = jobs.request(1, endless)
    assert not request.job.wait(0.3)
    here[0] = False
    assert request.job.wait(5) and request.state == "stopped"


def test_forgotten_jobs_leave_nothing_behind():
    cache = ByteCache(MEGABYTE)
    jobs = SessionJobs(results=cache)
    reach(jobs.request(1, lambda: np.ones(1000)), "done")
    jobs.keep_only([])
    job = jobs.request(2, endless).job
    assert cache.bytes > 8000
    del jobs
    gc.collect()
    assert job.wait(2) and cache.bytes == 0


@dataclass
class Holder:
    content: object


def megabytes(count):
    return np.ones(count * MEGABYTE, np.uint8)


@pytest.mark.parametrize(
    "make",
    [
        lambda: Holder({"view": megabytes(2)[:10]}),
        lambda: [pd.DataFrame({"a": np.ones(250_000)})],
        lambda: Holder(pd.Series(["twelve bytes"] * 100_000)),
    ],
)
def test_the_cache_counts_what_a_value_keeps_alive(make):
    cache = ByteCache(10 * MEGABYTE)
    cache.put("ann", 1, make())
    assert cache.bytes == pytest.approx(2 * MEGABYTE, rel=0.05)


def test_the_cache_stays_within_its_bytes_at_the_cost_of_whoever_holds_most():
    cache, table = ByteCache(10 * MEGABYTE), megabytes(4)
    cache.put("bob", 0, megabytes(1))
    for key in range(20):
        cache.put("ann", key, (table, megabytes(1)))
        assert cache.bytes <= 10 * MEGABYTE
    cache.put("ann", "too large", megabytes(11))
    assert [key for key in [*range(20), "too large"] if cache.pop("ann", key)] == [16, 17, 18, 19]
    assert cache.pop("bob", 0) is not None and cache.bytes == 0
