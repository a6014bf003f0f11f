"""Where tasks run: here, in this machine's workers, or on a cluster."""

import gc
import threading
import time
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, wait
from contextlib import closing, nullcontext, suppress
from contextvars import ContextVar, copy_context
from typing import Any, TypeVar

import sklearn

from cvcore.runtime.cluster import on_cluster, scheduler_address
from cvcore.runtime.jobs import POLL_SECONDS, checkpoint, current_job, parts
from cvcore.runtime.pool import CORES, Batch, Pool, shared_pool
from cvcore.runtime.progress import advance
from cvcore.runtime.work import Unsendable, Work, conditions, inside_task, pack

__all__ = ["CORES", "keep_warm", "run_tasks", "timed"]

Shared = TypeVar("Shared")
Task = TypeVar("Task")
Output = TypeVar("Output")
Outputs = Generator[tuple[int, Any], None, None]

TINY_SECONDS = 0.005
"""Less work than this is not worth sending anywhere."""
BRIEF_SECONDS = 0.1
"""A job does this much itself rather than wait for a worker to start."""
SECONDS_BEFORE_WORKERS = 0.3
"""A script that only ever does less than this never starts a worker."""
MOST_KEPT = 4
FIRST_PAGE_SECONDS = 4.0
"""A new server leaves the cores to its first page and the browser for this long, unless work needs a worker."""

_seconds_alone = 0.0
_spread: ContextVar[float | None] = ContextVar("spread", default=None)


def run_tasks(
    function: Callable[[Shared, Task], Output],
    shared: Shared,
    tasks: Sequence[Task],
    *,
    seconds: float | None = None,
    local: bool = False,
    finished: Callable[[Task, Output], None] | None = None,
) -> list[Output]:
    """Return `function(shared, task)` for each task, in order. `function` must be pure.

    `seconds` is a rough guess at all the tasks on one core. `local` keeps them in this process, with nothing
    copied; such tasks call `checkpoint` themselves. `finished` is called here as each task ends.
    """
    source: Outputs
    if local or inside_task.get():
        source = ((index, function(shared, tasks[index])) for index in parts(range(len(tasks))))
    else:
        source = _dispatched(Work(function, shared, max(CORES // max(len(tasks), 1), 1)), tasks, seconds)
    outputs: dict[int, Output] = {}
    spread, started = _spread.get(), time.thread_time()
    # On small arrays, BLAS threads spend more waiting for each other than they save.
    brief = local and seconds is not None and seconds < BRIEF_SECONDS
    with closing(source), conditions(threads=1) if brief else nullcontext():
        for index, output in source:
            outputs[index] = output
            if finished:
                finished(tasks[index], output)
    if spread is not None and not local:
        _spread.set(spread + time.thread_time() - started)
    return [outputs[index] for index in range(len(tasks))]


def keep_warm() -> None:
    """Start a server's workers and a spare, one by one so that the first page is not held up."""

    def start() -> None:
        time.sleep(FIRST_PAGE_SECONDS)
        for count in range(min(CORES, MOST_KEPT) + 1):
            shared_pool().warm_up(count + 1)

    gc.freeze()  # Streamlit collects garbage after every redraw, and going through the libraries takes far longer
    if not scheduler_address():
        threading.Thread(target=start, daemon=True).start()


def timed(compute: Callable[[], object]) -> tuple[float, float]:
    """Return the processor seconds that `compute` takes on one core, and the share that could run in parallel."""

    def measure() -> tuple[float, float]:
        _spread.set(0.0)
        started = time.thread_time()
        compute()
        seconds = max(time.thread_time() - started, 1e-4)
        return seconds, (_spread.get() or 0) / seconds

    with conditions(threads=1):
        return copy_context().run(measure)


def _dispatched(work: Work, tasks: Sequence[Any], seconds: float | None) -> Outputs:
    left = set(range(len(tasks)))
    if tasks and (seconds is None or seconds >= TINY_SECONDS):
        with suppress(Unsendable), closing(_elsewhere(work, tasks, seconds)) as source:
            for index, output in source:
                left.remove(index)
                advance(1 - len(left) / len(tasks))
                yield index, output
    for index in parts(sorted(left)):
        yield index, _here(work, tasks[index], seconds)


def _here(work: Work, task: Any, seconds: float | None) -> Any:
    def perform() -> Any:
        with conditions(work.threads), sklearn.config_context(**work.config):
            return work.function(work.shared, task)

    is_brief = seconds is not None and seconds < BRIEF_SECONDS
    return perform() if is_brief or threading.current_thread() != threading.main_thread() else _interruptibly(perform)


def _interruptibly(compute: Callable[[], Output]) -> Output:
    """Return `compute()` from another thread. Inside a library's compiled fit, this one would not notice Ctrl-C."""
    outcome: Future[Output] = Future()

    def run() -> None:
        try:
            outcome.set_result(compute())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=copy_context().run, args=[run], name="foldwise task", daemon=True).start()
    while not wait([outcome], POLL_SECONDS).done:  # on Windows, a wait without a limit ignores Ctrl-C
        pass
    return outcome.result()


def _elsewhere(work: Work, tasks: Sequence[Any], seconds: float | None) -> Outputs:
    """Yield each task's position and output from the cluster or the workers; nothing if they would not help."""
    job, pool = current_job(), shared_pool()
    if scheduler_address():
        yield from on_cluster(work, tasks)
        return
    if not job and min(CORES, len(tasks)) == 1:
        return
    with pool.queued(Batch(pack(work), tasks, job.owner if job else None)) as batch:
        # In a job, a fit in this thread could not be cancelled.
        may_help = not job or (seconds is not None and seconds < BRIEF_SECONDS and not pool.ready)
        helped = (yield from _while_workers_start(pool, batch, work, seconds)) if may_help else 0
        for _ in range(len(tasks) - helped):
            checkpoint()
            while not (found := pool.reply(batch)):
                checkpoint()
            yield found[0], found[1].result()


def _while_workers_start(
    pool: Pool, batch: Batch, work: Work, seconds: float | None
) -> Generator[tuple[int, Any], None, int]:
    """Run tasks in this thread until enough workers are ready, yielding their outputs. Return how many it ran."""
    global _seconds_alone
    wanted = min(CORES, len(batch.tasks))
    if pool.ready >= wanted:
        return 0
    count, leaving_a_core = 0, max(CORES - 1, 1)
    starter = threading.Timer(max(SECONDS_BEFORE_WORKERS - _seconds_alone, 0), pool.start_needed, [leaving_a_core])
    starter.start()
    try:
        while pool.ready < wanted and (index := pool.take(batch)) is not None:
            checkpoint()
            started = time.perf_counter()
            output = _here(work, batch.tasks[index], seconds)
            _seconds_alone += time.perf_counter() - started
            count += 1
            yield index, output
    finally:
        starter.cancel()
    return count
