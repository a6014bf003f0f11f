"""Where tasks run."""

from collections.abc import Callable, Sequence
from typing import TypeVar

Shared = TypeVar("Shared")
Task = TypeVar("Task")
Output = TypeVar("Output")


def run_tasks(function: Callable[[Shared, Task], Output], shared: Shared, tasks: Sequence[Task]) -> list[Output]:
    """`function(shared, task)` for each task, in order. All three must pickle, and `function` must be pure."""
    return [function(shared, task) for task in tasks]
