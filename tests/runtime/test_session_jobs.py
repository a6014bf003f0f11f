import gc
import threading
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest

from cvcore import InputError
from cvcore.runtime import session_jobs as desk_module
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


def test_the_same_key_keeps_its_job_and_a_new_key_cancels_it():
    desk = SessionJobs()
    first, elsewhere = desk.request("result", 1, endless), desk.request("tuning", 1, endless)
    assert desk.request("result", 1, endless) is first
    assert reach(desk.request("result", 2, lambda: "two"), "done").job.value == "two"
    assert first.job.wait(2) and first.state == "stopped"
    assert elsewhere.state == "running"
    desk.clear()
    assert elsewhere.job.wait(2)


def test_earlier_results_come_back_to_their_visitor_alone():
    ann, bob = SessionJobs(), SessionJobs()
    for key in (1, 2):
        reach(ann.request("result", key, lambda key=key: f"ann's {key}"), "done")
    assert reach(bob.request("result", 1, lambda: "bob's"), "done").job.value == "bob's"
    assert reach(ann.request("result", 1, endless), "done").job.value == "ann's 1"


def test_quick_work_is_never_estimated():
    asked = []
    reach(SessionJobs().request("result", 1, lambda: 1, lambda: asked.append(1)), "done")
    assert not asked


@pytest.mark.parametrize(("seconds", "state"), [(3, "running"), (600, "offered")])
def test_only_slow_work_waits_to_be_asked(monkeypatch, seconds, state):
    monkeypatch.setattr(desk_module, "TRIAL_SECONDS", 0)
    allowed, desk = threading.Event(), SessionJobs()
    request = reach(
        desk.request("result", 1, lambda: until(lambda: checkpoint() or allowed.is_set()), lambda: seconds), state
    )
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

    desk = SessionJobs()
    request = reach(desk.request("result", 1, compute), "failed")
    assert str(request.job.error) == "Too few rows."
    request.run()
    assert reach(request, "done").job.value == "fine"


def test_work_stops_when_its_visitor_has_gone(monkeypatch):
    monkeypatch.setattr(desk_module, "ABSENT_SECONDS", 0.1)
    here = [True]
    desk = SessionJobs(lambda: here[0])
    request = desk.request("result", 1, endless)
    assert not request.job.wait(0.3)
    here[0] = False
    assert request.job.wait(5) and request.state == "stopped"


def test_a_forgotten_desk_leaves_nothing_behind():
    cache = ByteCache(MEGABYTE)
    desk = SessionJobs(results=cache)
    reach(desk.request("result", 1, lambda: np.ones(1000)), "done")
    job = desk.request("result", 2, endless).job
    assert cache.bytes > 8000
    del desk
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
