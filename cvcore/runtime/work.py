"""A task and its reply, in a form that crosses between processes and behaves alike in each."""

import pickle
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import cloudpickle
import sklearn
from joblib import parallel_config
from threadpoolctl import ThreadpoolController

Pickled = tuple[bytes, list[Any]]
"""A pickle and its out-of-band buffers, which hold its arrays without a copy."""

inside_task: ContextVar[bool] = ContextVar("inside_task", default=False)


class Unsendable(Exception):
    """Something cannot cross between processes, so the work has to be done where it is."""


@dataclass(frozen=True, eq=False)
class Work:
    """What all the tasks of one call have in common."""

    function: Callable[[Any, Any], Any]
    shared: Any
    threads: int
    config: dict[str, Any] = field(default_factory=sklearn.get_config)

    def perform(self, task: Any) -> Any:
        """Run one task in a worker, and return its output."""
        # An estimator's own n_jobs gets threads, since workers of workers would escape a kill.
        with conditions(self.threads), sklearn.config_context(**self.config), parallel_config(backend="threading"):
            return self.function(self.shared, task)


@contextmanager
def conditions(threads: int) -> Iterator[None]:
    """Limit BLAS and OpenMP to `threads` and mark the code as inside a task, so it gives one result anywhere."""
    pools = thread_pools()
    wider = [library.filepath for library in pools.lib_controllers if library.num_threads > threads]
    token = inside_task.set(True)
    try:
        with pools.select(filepath=wider).limit(limits=threads) if wider else nullcontext():
            yield
    finally:
        inside_task.reset(token)


def thread_pools() -> ThreadpoolController:
    """Return the loaded libraries' thread pools. An import, such as LightGBM's, can add one, so it renews the list."""
    return _thread_pools(len(sys.modules))


@lru_cache(maxsize=1)
def _thread_pools(n_modules: int) -> ThreadpoolController:
    return ThreadpoolController()


@dataclass(frozen=True)
class Reply:
    output: Any = None
    error: Exception | None = None
    warned: frozenset[tuple[str, type[Warning]]] = frozenset()

    def result(self) -> Any:
        """Repeat the task's warnings here, then return its output or raise its error."""
        for text, category in self.warned:
            warnings.warn(text, category, stacklevel=2)
        if self.error is not None:
            raise self.error
        return self.output


def pack(value: Any) -> Pickled:
    buffers: list[Any] = []
    try:
        return cloudpickle.dumps(value, protocol=5, buffer_callback=buffers.append), buffers
    except Exception as error:  # a user's estimator may hold anything
        raise Unsendable from error


def unpack(packed: Pickled) -> Any:
    try:
        return pickle.loads(packed[0], buffers=packed[1])
    except Exception as error:
        raise Unsendable from error
