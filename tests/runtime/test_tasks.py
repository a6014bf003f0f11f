import os
import subprocess
import sys
import threading
import time
import warnings

import joblib
import numpy as np
import psutil
import pytest
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_info

import cvcore
from cvcore.engine.runner import warm_up
from cvcore.runtime import tasks
from cvcore.runtime.jobs import Job, WorkerLost, checkpoint, current_job, parts
from cvcore.runtime.pool import shared_pool
from cvcore.runtime.tasks import CORES, run_tasks
from tests.examples import assert_same_as_refit, messy_problem, plain_problem
from tests.runtime.chores import gone, hang, hanging_job, in_job, process_id, processes_in, until


def test_tiny_and_local_work_stays_here_and_the_rest_goes_to_workers():
    warm_up()
    for options in ({"seconds": 0.001}, {"local": True}):
        assert in_job(lambda options=options: run_tasks(process_id, None, range(3), **options)) == [os.getpid()] * 3
    assert os.getpid() not in in_job(lambda: run_tasks(process_id, None, range(3)))


def test_outputs_are_in_order_and_each_is_announced_once():
    heard = []

    def slower_first(shared, task):
        time.sleep(0.02 * (task == 0))
        return shared * task

    outputs = in_job(lambda: run_tasks(slower_first, 2, range(9), finished=lambda *pair: heard.append(pair)))
    assert outputs == list(range(0, 18, 2))
    assert sorted(heard) == list(enumerate(outputs))


def test_shared_data_goes_to_each_worker_once_and_is_dropped_afterwards():
    def count(shared, task):
        shared.append(task)
        return os.getpid(), len(shared)

    seen = in_job(lambda: run_tasks(count, [], range(20)))
    assert len(set(seen)) == 20
    until(lambda: not any(worker.holding for worker in shared_pool().workers))


@pytest.mark.parametrize("seconds", [0, None])
def test_tasks_that_fill_the_cores_get_one_thread_each(seconds):
    def threads(shared, task):
        return max(library["num_threads"] for library in threadpool_info())

    before = threads(None, None)
    assert set(in_job(lambda: run_tasks(threads, None, range(CORES), seconds=seconds))) == {1}
    assert threads(None, None) == before


def test_results_are_identical_in_workers_and_here(monkeypatch):
    class Local(DecisionTreeClassifier):
        """Cannot be pickled by reference."""

    def evaluate():
        models = [cvcore.Model("forest", n_estimators=5), cvcore.Model("boosting", max_iter=5), "svm", Local()]
        return cvcore.evaluate(messy_problem(), models, cvcore.techniques.KFold(3)).predictions

    monkeypatch.setattr(tasks, "TINY_SECONDS", 0)
    monkeypatch.setattr(tasks, "BRIEF_SECONDS", 0)
    in_workers = in_job(evaluate)
    monkeypatch.setattr(tasks, "_elsewhere", lambda *arguments: (each for each in ()))
    assert in_workers.equals(evaluate())


class Unloadable:
    def __reduce__(self):
        return int, ("not a number",)


@pytest.mark.parametrize("awkward", [threading.Lock(), Unloadable()])
def test_what_cannot_be_sent_is_done_here(awkward):
    assert in_job(lambda: run_tasks(process_id, awkward, range(3))) == [os.getpid()] * 3
    assert in_job(lambda: run_tasks(process_id, None, [awkward])) == [os.getpid()]


def test_errors_warnings_and_prints_in_a_worker_behave_as_they_would_here():
    def noisy(shared, task):
        print("progress", flush=True)
        warnings.warn("did not converge", stacklevel=1)
        return 1 / task

    with pytest.warns(UserWarning, match="converge"):
        assert in_job(lambda: run_tasks(noisy, None, [2])) == [0.5]
    with pytest.raises(ZeroDivisionError):
        in_job(lambda: run_tasks(noisy, None, [0]))


def test_progress_follows_nested_parts():
    shares = []

    def study():
        for _ in parts("ab", [1, 3]):
            run_tasks(process_id, None, range(2), finished=lambda *pair: shares.append(current_job().share_done))

    warm_up()
    in_job(study)
    assert shares == [0.125, 0.25, 0.625, 1]


def test_a_huge_job_starves_nobody_and_its_cancel_frees_the_cores_and_breaks_nothing(tmp_path):
    huge, its_processes = hanging_job(tmp_path / "huge", CORES, "ann")
    assert in_job(lambda: run_tasks(np.multiply, 2, [1, 2]), "bob") == [2, 4]
    other, (other_process,) = hanging_job(tmp_path / "other", 1, "bob")
    huge.cancel()
    until(lambda: huge.wait(0) and all(map(gone, its_processes)), seconds=2)
    assert huge.error is None and not huge.succeeded
    assert not other.wait(0) and not gone(other_process)

    other_process.kill()
    assert other.wait(10)
    assert isinstance(other.error, WorkerLost) and "Try again" in str(other.error)
    assert in_job(lambda: run_tasks(np.multiply, 2, [3]), "bob") == [6]


def test_a_newcomer_does_not_queue_behind_many_tasks():
    many = Job(lambda: run_tasks(lambda shared, task: time.sleep(0.05), None, range(5000)), "ann")
    until(lambda: many.share_done)
    in_job(lambda: run_tasks(process_id, None, range(20)), "bob")
    assert many.share_done < 0.2
    many.cancel()


def test_local_work_is_cancelled_at_a_checkpoint():
    def loop(shared, task):
        until(checkpoint)

    job = Job(lambda: run_tasks(loop, None, [0], local=True))
    job.cancel()
    assert job.wait(2) and job.error is None


def test_cancel_stops_folds_that_take_long_to_make(tmp_path):
    class Endless(cvcore.techniques.KFold):
        def _split(self, problem, seed):
            hang(tmp_path, None)

    problem = plain_problem({"x": np.sin(np.arange(3000))}, np.arange(3000) % 2)
    job = Job(lambda: cvcore.evaluate(problem, "tree", Endless(1000)))
    (process,) = processes_in(tmp_path, 1)
    job.cancel()
    until(lambda: job.wait(0) and gone(process), seconds=2)


def test_a_script_needs_no_main_guard_and_its_workers_die_with_it(tmp_path):
    (folder := tmp_path / "ids").mkdir()
    script = tmp_path / "script.py"
    script.write_text(
        "from cvcore.runtime.jobs import Job\n"
        "from cvcore.runtime.tasks import run_tasks\n"
        "from tests.runtime.chores import hang\n"
        "print('started', flush=True)\n"
        f"Job(lambda: run_tasks(hang, {str(folder)!r}, [0])).wait()\n"
    )
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    with subprocess.Popen([sys.executable, script], env=environment, stdout=subprocess.PIPE, text=True) as parent:
        try:
            processes_in(folder, 1)
            children = psutil.Process(parent.pid).children(recursive=True)
        finally:
            parent.kill()
        until(lambda: all(map(gone, children)), seconds=2)
        assert parent.stdout.read() == "started\n"


def test_tied_neighbours_fall_in_a_background_job_as_in_a_plain_script():
    random = np.random.default_rng(0)
    problem = plain_problem(random.integers(0, 2, (900, 16)), random.integers(0, 2, 900))
    warm_up()
    result = in_job(lambda: cvcore.evaluate(problem, ["knn", KNeighborsClassifier()], cvcore.techniques.KFold(5)))
    for model in result.models[:2]:
        assert_same_as_refit(result, model)


def test_an_estimators_own_jobs_start_no_further_processes():
    def processes(shared, task):
        return {os.getpid(), *joblib.Parallel(2)(joblib.delayed(os.getpid)() for _ in range(4))}

    warm_up()
    assert all(len(seen) == 1 for seen in in_job(lambda: run_tasks(processes, None, range(2))))


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a signal")
def test_ctrl_c_stops_a_script_in_the_middle_of_a_compiled_fit():
    script = """
import os, signal, threading
import numpy as np
from sklearn.svm import SVC
from cvcore.runtime.tasks import run_tasks

def endless_fit(shared, task):
    threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
    random = np.random.default_rng(0)
    SVC(kernel="linear", C=1e9).fit(random.normal(size=(20_000, 20)), random.integers(2, size=20_000))

signal.signal(signal.SIGINT, signal.default_int_handler)
run_tasks(endless_fit, None, [0])
"""
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=90, check=False)
    assert "KeyboardInterrupt" in ended.stderr
