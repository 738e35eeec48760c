from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import bookstore_lab as lab
from bookstore_lab.files.format import FileFormat
from bookstore_lab.files.reading import read_table

ROOT = Path(__file__).parent.parent
COSTS = {"false_alarm_cost": 3, "miss_cost": 40}


def column(values, **options):
    """One typed-in column, beside another so that an empty cell is not an empty row."""
    frame = pd.DataFrame({"x": values, "id": [f"r{n}" for n in range(len(values))]})
    return read_table(frame, [], FileFormat(**options))["x"]


def public(name):
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip("the public data sets are not in ../shared/data")
    return path


def is_test(orders):
    return (lab.split_by_customer(orders.CustomerId) == "test").to_numpy()


def noise(count, seed=0, rate=0.1):
    """Four features that say nothing about the label."""
    rng = np.random.default_rng(seed)
    rows = pd.DataFrame(rng.normal(size=(count, 4)).round(2), columns=list("abcd"))
    return rows.assign(y=rng.random(count) < rate)


def shop(count, seed=0):
    """Hourly orders whose risk is higher for cash, and whose value has a long tail."""
    rng = np.random.default_rng(seed)
    payment, size = rng.choice(["card", "cash", "bank"], count), rng.normal(size=count).round(2)
    risk = np.where(payment == "cash", 0.3, 0.05) + 0.1 * (size > 1)
    return pd.DataFrame(
        {
            "at": pd.Timestamp("2025-01-01") + pd.to_timedelta(np.arange(count), "h"),
            "payment": payment,
            "size": size,
            "value": rng.lognormal(4, 1, count).round(2),
            "risk": risk,
            "y": rng.random(count) < risk,
        }
    )
