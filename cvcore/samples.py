"""Tables to try without a file: four classic data sets, and three synthetic ones that each show a trap."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pandas as pd

from cvcore.tables import Table, table_from_frame


@dataclass(frozen=True)
class Sample:
    title: str
    about: str
    target: str
    build: Callable[[str], pd.DataFrame]
    """Makes the rows, given the name for the target column."""

    def load(self) -> Table:
        return self._table

    @cached_property
    def _table(self) -> Table:
        return table_from_frame(self.build(self.target), name=self.title)


def _bundled(name: str, target: str, labels: list[str] | None = None, **options: bool) -> pd.DataFrame:
    from sklearn import datasets  # Slow to import, and uploads never need it.

    features, outcome = getattr(datasets, f"load_{name}")(return_X_y=True, as_frame=True, **options)
    return features.assign(**{target: outcome if labels is None else np.array(labels)[outcome]})


def _imbalanced(target: str, rows: int = 1000, frauds: int = 50) -> pd.DataFrame:
    random = np.random.default_rng(0)
    fraud = random.permutation(rows) < frauds
    return pd.DataFrame(
        {
            "amount": np.exp(random.normal(3.4 + 0.9 * fraud, 0.9)).round(2),
            "km from home": np.exp(random.normal(2.0 + 1.1 * fraud, 1.0)).round(1),
            "payments that day": 1 + random.poisson(1.2 + 1.3 * fraud),
            "card age (months)": random.integers(1, 60, rows),
            "channel": np.where(random.random(rows) < 0.3 + 0.35 * fraud, "online", "in a shop"),
            target: np.where(fraud, "fraud", "genuine"),
        }
    )


def _speakers(target: str, recordings: int = 250, measures: int = 8) -> pd.DataFrame:
    """A word sounds partly the same in every mouth, and partly as only that speaker says it."""
    random = np.random.default_rng(0)
    names = np.array([f"Speaker {letter}" for letter in "ABCDE"])
    words = np.array(["go", "left", "right", "stop", "wait"])
    speaker = np.repeat(np.arange(len(names)), recordings)
    word = np.concatenate([random.permutation(recordings) % len(words) for _ in names])
    shared = random.normal(0, 0.9, (len(words), measures))
    voice = random.normal(0, 0.8, (len(names), measures))
    accent = random.normal(0, 0.8, (len(names), len(words), measures))
    noise = random.normal(0, 0.6, (len(word), measures))
    sound = (shared[word] + voice[speaker] + accent[speaker, word] + noise).round(3)
    bands = {f"band {number}": values for number, values in enumerate(sound.T, 1)}
    return pd.DataFrame({"speaker": names[speaker], **bands, target: words[word]})


def _drift(target: str, days: int = 730) -> pd.DataFrame:
    """Sales follow the weather and the price, on top of a level that wanders."""
    random = np.random.default_rng(3)
    day = np.arange(days)
    temperature = 11 - 8 * np.cos(2 * np.pi * day / 365) + random.normal(0, 3, days)
    price = 3 + day / days + random.normal(0, 0.1, days)
    promotion = random.random(days) < 0.25
    level = 300 + 0.1 * day + np.cumsum(random.normal(0, 2.5, days))
    sales = level + 4 * temperature - 30 * price + 60 * promotion + random.normal(0, 12, days)
    return pd.DataFrame(
        {
            "date": pd.date_range("2023-01-01", periods=days),
            "temperature": temperature.round(1),
            "price": price.round(2),
            "promotion": np.where(promotion, "yes", "no"),
            target: sales.round().astype(int),
        }
    )


SAMPLES: dict[str, Sample] = {
    "breast_cancer": Sample(
        "Breast cancer",
        "569 tumours from Wisconsin, each with 30 measurements of its cells. Malignant or benign?",
        "diagnosis",
        partial(_bundled, "breast_cancer", labels=["malignant", "benign"]),
    ),
    "iris": Sample(
        "Iris flowers",
        "Fisher's 150 irises, sorted by species, with the size of their petals and sepals.",
        "species",
        partial(_bundled, "iris", labels=["setosa", "versicolor", "virginica"]),
    ),
    "wine": Sample(
        "Wine",
        "178 Italian wines from three grape varieties, with 13 chemical measurements.",
        "variety",
        partial(_bundled, "wine", labels=["variety 1", "variety 2", "variety 3"]),
    ),
    "diabetes": Sample(
        "Diabetes",
        "442 patients, and a number for how far the disease had progressed a year later.",
        "progression",
        partial(_bundled, "diabetes", scaled=False),
    ),
    "imbalanced": Sample(
        "Rare fraud (synthetic)",
        "1,000 card payments, 1 in 20 of them fraud: never raising the alarm is 95% accurate.",
        "outcome",
        _imbalanced,
    ),
    "speakers": Sample(
        "Five speakers (synthetic)",
        "250 recordings from each of five speakers. A voice the model has heard is easier than a new one.",
        "word",
        _speakers,
    ),
    "drift": Sample(
        "Drifting sales (synthetic)",
        "Two years of daily sales whose level wanders. Filling gaps is easier than forecasting.",
        "sales",
        _drift,
    ),
}
