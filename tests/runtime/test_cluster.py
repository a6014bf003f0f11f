import socket
import time

import psutil
import pytest

import cvcore
from cvcore.runtime import cluster, tasks
from cvcore.runtime.jobs import Job, WorkerLost
from cvcore.runtime.tasks import run_tasks
from tests.examples import messy_problem
from tests.runtime.chores import gone, hanging_job, process_id, until

dask, distributed = pytest.importorskip("dask"), pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def local_cluster():
    # Even without a dashboard the scheduler serves HTTP, by default on a fixed port.
    options = {"dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with (
        # Or Dask would put thread limits in this process's environment, for our own workers to inherit.
        dask.config.set({"distributed.nanny.pre-spawn-environ": {}}),
        distributed.LocalCluster(n_workers=1, threads_per_worker=2, host="127.0.0.1", **options) as started,
    ):
        yield started
        for client in cluster._clients.values():
            client.close()


def test_a_cluster_gives_identical_results(local_cluster, monkeypatch):
    def evaluate():
        models = ["logistic", "svm", cvcore.Model("forest", n_estimators=5), cvcore.Tuned("tree", max_depth=[1, 3])]
        return cvcore.evaluate(messy_problem(), models, cvcore.techniques.KFold(3)).predictions

    here = evaluate()
    monkeypatch.setenv(cluster.VARIABLE, local_cluster.scheduler_address)
    monkeypatch.setattr(tasks, "TINY_SECONDS", 0)
    doers = run_tasks(process_id, None, [(len, "a tuple"), [1]])
    assert {psutil.Process(each).ppid() for each in doers} == {local_cluster.workers[0].pid}
    before = local_cluster.scheduler.n_tasks
    assert evaluate().equals(here)
    assert local_cluster.scheduler.n_tasks > before


def test_cancel_takes_the_tasks_and_the_data_off_the_cluster(local_cluster, monkeypatch):
    monkeypatch.setenv(cluster.VARIABLE, local_cluster.scheduler_address)
    job = Job(lambda: run_tasks(lambda shared, task: time.sleep(0.05), "data", range(5000)))
    until(lambda: job.share_done)
    job.cancel()
    assert job.wait(2)
    until(lambda: not local_cluster.scheduler.tasks, seconds=10)


def test_cancel_stops_a_fit_that_has_begun_and_no_other(local_cluster, monkeypatch, tmp_path):
    monkeypatch.setenv(cluster.VARIABLE, local_cluster.scheduler_address)
    (job, (process,)), (other, (other_process,)) = (hanging_job(tmp_path / name, 1, name) for name in ("ann", "bob"))
    job.cancel()
    until(lambda: job.wait(0) and gone(process), seconds=2)
    assert not other.wait(0) and not gone(other_process)
    other_process.kill()
    assert other.wait(10) and "Try again" in str(other.error)


def test_a_fit_stops_when_its_server_has_gone(local_cluster, monkeypatch, tmp_path):
    monkeypatch.setenv(cluster.VARIABLE, local_cluster.scheduler_address)
    job, (process,) = hanging_job(tmp_path)
    cluster._client().close()
    until(lambda: job.wait(0) and gone(process), seconds=10)


def test_a_scheduler_that_does_not_answer_is_named_as_the_cause(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv(cluster.VARIABLE, f"tcp://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(WorkerLost, match="Dask cluster did not answer"):
            run_tasks(process_id, None, [0])


def test_a_cluster_without_the_package_is_named_as_the_cause(local_cluster, monkeypatch):
    monkeypatch.setenv(cluster.VARIABLE, local_cluster.scheduler_address)
    monkeypatch.setattr(cluster, "PACKAGE", "not_installed_anywhere")
    monkeypatch.setattr(cluster, "_clients", {})
    with pytest.raises(WorkerLost, match="for the scheduler and for every worker"):
        run_tasks(process_id, None, [0])


def test_a_killed_worker_is_named_as_the_cause(local_cluster, monkeypatch):
    monkeypatch.setenv(cluster.VARIABLE, local_cluster.scheduler_address)
    job = Job(lambda: run_tasks(lambda shared, task: time.sleep(0.05), "data", range(5000)))
    until(lambda: job.share_done)
    psutil.Process(local_cluster.workers[0].pid).kill()
    assert job.wait(30) and isinstance(job.error, WorkerLost)
