"""Seeded tables for `benchmarks.features`, one for each kind of problem."""

from functools import partial

import numpy as np
import pandas as pd
import pyreadstat
from scipy.special import expit

WRITERS = {
    "csv": partial(pd.DataFrame.to_csv, index=False),
    "json": partial(pd.DataFrame.to_json, orient="records"),
    "sav": pyreadstat.write_sav,
    "dta": pyreadstat.write_dta,
    "xpt": pyreadstat.write_xport,
}


def customers(rows: int, seed: int = 0) -> pd.DataFrame:
    """An identifier, ten numbers, four categories (one with 200 values) and two classes."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, 10)).round(3)
    counts = {"contract": 3, "region": 8, "channel": 5, "product": 200}
    codes = {name: random.integers(count, size=rows) for name, count in counts.items()}
    chance = expit(X[:, 0] - X[:, 1] + X[:, 2] * X[:, 3] + (codes["contract"] == 0) - 1.5)
    frame = pd.DataFrame(X).add_prefix("x").assign(**{name: [f"{name} {n}" for n in codes[name]] for name in codes})
    frame.insert(0, "customer_id", [f"C{seed}-{n:06}" for n in random.permutation(rows)])
    return frame.assign(y=np.where(random.random(rows) < chance, "Yes", "No"))


def with_split(rows: int) -> pd.DataFrame:
    return customers(rows).assign(split=np.random.default_rng(1).choice(["train", "test"], rows, p=[0.8, 0.2]))


def places(rows: int) -> pd.DataFrame:
    """An amount that varies smoothly over a map, measured around 60 towns."""
    random = np.random.default_rng(0)
    north, east = random.choice(random.uniform(0, 6, (60, 2)), rows).T + random.normal(0, 0.02, (2, rows))
    X = random.normal(size=(rows, 5))
    y = 2 * np.sin(2 * north) * np.cos(2 * east) + X[:, 0] + random.normal(size=rows)
    return pd.DataFrame(X).add_prefix("x").assign(latitude=45 + north, longitude=5 + east, y=y).round(4)


def sales(rows: int) -> pd.DataFrame:
    """A thousand days of each shop's sales, with a trend and a weekly season."""
    random = np.random.default_rng(0)
    shop, day = np.divmod(np.arange(rows), 1000)
    offer, price = random.integers(2, size=rows), random.uniform(5, 9, rows)
    y = 100 + 3 * shop + day / 20 + 15 * (day % 7 > 4) + 8 * offer - 2 * price + random.normal(0, 6, rows)
    date = pd.Timestamp("2020-01-01") + pd.to_timedelta(day, "D")
    columns = {"date": date, "shop": [f"S{n}" for n in shop], "offer": offer, "price": price.round(2), "y": y.round(1)}
    return pd.DataFrame(columns)


def reviews(rows: int) -> pd.DataFrame:
    """Twenty words to a row, from 5,000 that are as unevenly used as a language's."""
    random = np.random.default_rng(0)
    words = np.array(["".join(letters) for letters in random.choice(list("aeioubdklmnprst"), (5000, 6))])
    shares = 1 / np.arange(1, len(words) + 1)
    used = random.choice(len(words), (rows, 20), p=shares / shares.sum())
    is_good = random.random(rows) < expit(random.normal(0, 0.5, len(words))[used].sum(axis=1))
    return pd.DataFrame({"review": [" ".join(row) for row in words[used]], "y": np.where(is_good, "good", "bad")})


def predictions(rows: int) -> pd.DataFrame:
    random = np.random.default_rng(0)
    chance = random.beta(1, 3, rows).round(5)
    actual = (random.random(rows) < chance).astype(int)
    return pd.DataFrame({"fold": np.arange(rows) % 5, "actual": actual, "probability": chance})
