"""Getting the workers ready to fit models."""

from cvcore.runtime.pool import CORES, shared_pool


def warm_up(count: int = CORES) -> None:
    """Start `count` workers, wait until they are ready, and keep them from then on."""
    shared_pool().warm_up(count)
