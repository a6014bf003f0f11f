import numpy as np
import pandas as pd


def plain(rows=200, seed=0, **columns):
    """Independent rows, with a yes/no target that depends on `a` and `b`."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(rows, 4)), columns=list("abcd"))
    score = frame["a"] + frame["b"] + random.normal(size=rows)
    return frame.assign(**columns, target=np.where(score > 0, "yes", "no"))


def panel(entity_effect, trend, shops=20, days=40):
    random = np.random.default_rng(0)
    shop, day = np.divmod(np.arange(shops * days), days)
    x = random.normal(size=len(shop))
    sales = x + entity_effect * random.normal(size=shops)[shop] + trend * day / days + random.normal(size=len(x))
    date = pd.Timestamp("2024-01-01") + pd.to_timedelta(day, "D")
    return pd.DataFrame({"shop_id": shop, "date": date, "x": x, "sales": sales})


def log(rows=400, seed=0, **columns):
    """Readings that run on from row to row."""
    a, b, c = np.random.default_rng(seed).normal(size=(3, rows)).cumsum(axis=1)
    return pd.DataFrame({**columns, "a": a, "b": b, "target": a + c})


def mapped(rows=600, clusters=None):
    """Points on a map, spread out or in tight clusters, with a target that follows the place."""
    random = np.random.default_rng(0)
    points = random.uniform([45, 5], [50, 12], (clusters or rows, 2))[np.arange(rows) % (clusters or rows)]
    north, east = (points + random.normal(0, 0.01, (rows, 2))).round(5).T
    a, noise = random.normal(0, 0.3, (2, rows))
    target = np.sin(2 * north) + np.cos(2 * east) + a + noise
    return pd.DataFrame({"latitude": north, "longitude": east, "a": a, "target": target})
