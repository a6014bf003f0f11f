"""Where tasks run."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from cvcore.engine.jobs import parts

Shared = TypeVar("Shared")
Task = TypeVar("Task")
Output = TypeVar("Output")


def run_tasks(
    function: Callable[[Shared, Task], Output],
    shared: Shared,
    tasks: Sequence[Task],
    *,
    seconds: float | None = None,
    local: bool = False,
    finished: Callable[[Task, Output], None] | None = None,
) -> list[Output]:
    """`function(shared, task)` for each task, in order. `function` must be pure."""
    outputs = []
    for task in parts(tasks):
        outputs.append(function(shared, task))
        if finished:
            finished(task, outputs[-1])
    return outputs


def warm_up() -> None:
    """Start the workers and wait until they are ready."""
