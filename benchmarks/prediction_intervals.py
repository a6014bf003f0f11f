"""The share of new rows that the 90% prediction intervals hold.

python benchmarks/prediction_intervals.py [TABLES]
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

sys.path.insert(0, str(Path(__file__).parents[1]))

import cvcore

NEW_ROWS = 2000
TARGETS = {
    "normal errors": lambda signal, random: signal + random.normal(size=len(signal)),
    "heavy tails": lambda signal, random: signal + random.standard_t(2, len(signal)),
    "log-normal": lambda signal, random: np.exp(signal / 2 + random.normal(size=len(signal)) / 2),
    "mostly zeros": lambda signal, random: (random.random(len(signal)) < 0.2) * random.gamma(2, np.exp(signal / 3)),
}


def held(target: str, n_rows: int, seed: int) -> float:
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(n_rows + NEW_ROWS, 5)), columns=[*"abcde"])
    frame["y"] = TARGETS[target](frame.a + frame.b * frame.c / 2, random)
    problem = cvcore.define_problem(frame[:n_rows], "y", task="regression", groups=False, time=False)
    new = frame[n_rows:].join(cvcore.final_model(cvcore.evaluate(problem, "ridge")).predict(frame[n_rows:]))
    return new.y.between(new.low, new.high).mean()


if __name__ == "__main__":
    for target in TARGETS:
        for n_rows in (60, 300, 1500):
            shares = [held(target, n_rows, seed) for seed in range(int(sys.argv[1]) if sys.argv[1:] else 40)]
            print(f"{target:<15}{n_rows:>6} rows   mean {np.mean(shares):.1%}   lowest {min(shares):.1%}")
