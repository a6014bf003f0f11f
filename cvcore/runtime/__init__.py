"""Workers, background jobs, their cached results and Dask. Nothing here knows about models."""

from cvcore.runtime.jobs import WorkerLost, checkpoint, crowding
from cvcore.runtime.session_jobs import Request, SessionJobs
from cvcore.runtime.tasks import keep_warm

__all__ = ["Request", "SessionJobs", "WorkerLost", "checkpoint", "crowding", "keep_warm"]
