"""Workers, background jobs, their cached results and Dask. Nothing here knows about models."""
