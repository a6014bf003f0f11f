"""A file as people really export it, and predict.py run where cvcore cannot be imported."""

import subprocess
import sys

import numpy as np
import pandas as pd

WITHOUT_CVCORE = """
import runpy, sys
sys.modules["cvcore"] = None
{before}
sys.argv = sys.argv[1:]
runpy.run_path(sys.argv[0], run_name="__main__")
"""


def customers(n=240, seed=0, start=0):
    """Cells as text, with every decision that a few rows alone would get wrong."""
    random = np.random.default_rng(seed)
    spend, heat, plan = random.gamma(4, 400, n), random.normal(20, 5, n), random.integers(3, size=n)
    joined = pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(700, size=n), "D")
    leaves = spend / 800 + plan + (joined.month > 6) + random.normal(size=n) > 4
    spellings = np.array(["Basic", "Plus", "Pro"], object)[plan]
    return pd.DataFrame(
        {
            "Customer ID": [f"C{start + number:05}" for number in range(n)],
            "spend": [f"{value:,.2f} €".translate(str.maketrans(",.", ".,")) for value in spend],
            "heat": np.where(
                np.arange(n) % 9 == 1, "-200", [f"{value:.3f}".replace(".", ",") for value in heat + 0.0001]
            ),
            "joined": joined.strftime("%m/%d/%Y"),
            "plan": np.where(np.arange(n) % 20 == 2, [label.upper() for label in spellings], spellings),
            "member": np.where(random.random(n) < 0.3, "x", ""),
            "visits": random.poisson(5, n).astype(str),
            "left": np.where(leaves, "Yes", "No"),
        }
    )


def saved(path, cells, above="", below=""):
    path.write_text(above + cells.to_csv(sep=";", index=False) + below, encoding="utf-8")
    return path


def run_download(final, folder, new, before=""):
    """Return the finished process, and the predictions that it wrote if any."""
    folder.mkdir(exist_ok=True)
    for name, content in final.files().items():
        (folder / name).write_bytes(content)
    out = folder / "out.csv"
    command = [sys.executable, "-c", WITHOUT_CVCORE.format(before=before), "predict.py", new, out]
    process = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    return process, pd.read_csv(out) if process.returncode == 0 else None
