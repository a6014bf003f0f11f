"""Tasks for workers, and ways to watch them. Nothing here measures speed: limits are far above what is usual."""

import os
import time
from pathlib import Path

import psutil

from cvcore.runtime.jobs import Job
from cvcore.runtime.tasks import run_tasks


def process_id(shared, task):
    return os.getpid()


def hang(folder, task):
    """One endless fit, which leaves its process id in the folder."""
    (Path(folder) / str(os.getpid())).touch()
    time.sleep(600)


def hanging_job(folder, count=1, owner=None):
    """A job in the middle of `count` endless fits, and their processes."""
    folder.mkdir(exist_ok=True)
    job = Job(lambda: run_tasks(hang, folder, range(count)), owner)
    return job, processes_in(folder, count)


def processes_in(folder, count):
    until(lambda: len(list(folder.iterdir())) == count)
    return [psutil.Process(int(path.name)) for path in folder.iterdir()]


def gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def in_job(compute, owner=None):
    job = Job(compute, owner)
    assert job.wait(90)
    if job.error:
        raise job.error
    return job.value
