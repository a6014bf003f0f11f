"""Reading and typing a clean CSV upload, beside `pandas.read_csv` with its defaults.

python -m benchmarks.reading [--megabytes 100] [--repeats 5]
"""

import argparse
import io
import multiprocessing
import os
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

from cvcore.tables import read_table

READERS: dict[str, Callable] = {"foldwise": lambda source: read_table(source).frame, "pandas": pd.read_csv}


def sample(kind: str, rows: int) -> pd.DataFrame:
    random = np.random.default_rng(0)
    measured = {f"x{n}": random.normal(size=rows).round(5) for n in range(12 if kind == "mixed" else 30)}
    if kind == "numbers":
        return pd.DataFrame(measured)
    counts = {f"n{n}": random.integers(0, 1000, rows) for n in range(4)}
    labels = {f"c{n}": random.choice(["north", "south", "east", "west"], rows) for n in range(4)}
    return pd.DataFrame(measured | counts | labels)


def write(path: Path, kind: str, megabytes: float) -> None:
    row_bytes = len(sample(kind, 1000).to_csv(index=False)) / 1000
    sample(kind, int(megabytes * 1e6 / row_bytes)).to_csv(path, index=False)


def measure(reader: str, path: Path, repeats: int) -> tuple[float, float, float]:
    """Return the best elapsed and CPU time in seconds, and the peak of the first read's extra memory in MB."""
    content = path.read_bytes()

    def read() -> tuple[float, float]:
        start, cpu_start = time.perf_counter(), time.process_time()
        READERS[reader](io.BytesIO(content))
        return time.perf_counter() - start, time.process_time() - cpu_start

    process = psutil.Process()
    before = peak = process.memory_info().rss
    first = threading.Thread(target=read)
    first.start()
    while first.is_alive():
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.002)
    elapsed, cpu = np.min([read() for _ in range(repeats)], axis=0)
    return elapsed, cpu, (peak - before) / 1e6


def in_new_process(reader: str, path: Path, repeats: int) -> tuple[float, float, float]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(measure, reader, path, repeats).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=float, default=100)
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()
    print(f"{os.cpu_count()} cores, pandas {pd.__version__}, best of {arguments.repeats}\n")
    print("| Columns | Size | Foldwise | pandas | Time ratio | CPU ratio | Foldwise RAM | pandas RAM |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "clean.csv"
        for kind in ("mixed", "numbers"):
            for megabytes in (arguments.megabytes / 10, arguments.megabytes):
                write(path, kind, megabytes)
                pd.testing.assert_frame_equal(*(read(path) for read in READERS.values()), check_exact=True)
                ours, theirs = (in_new_process(reader, path, arguments.repeats) for reader in READERS)
                print(
                    f"| {kind} | {megabytes:g} MB | {ours[0]:.2f} s | {theirs[0]:.2f} s | {ours[0] / theirs[0]:.2f} "
                    f"| {ours[1] / theirs[1]:.2f} | {ours[2]:.0f} MB | {theirs[2]:.0f} MB |"
                )


if __name__ == "__main__":
    main()
