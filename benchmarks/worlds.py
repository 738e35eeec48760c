"""Made-up worlds in which the true probability of each row is known."""

import numpy as np
import pandas as pd

import bookstore_lab as lab
from bookstore_lab.options.presets import ORDER_COLUMNS
from data_gen import generate_orders


def bookstore(seed, count):
    """The lab's orders, with the history as plain columns. Returns the features, y and risk."""
    rows, truth = generate_orders(seed, count)
    features = lab.add_history(rows)[list(ORDER_COLUMNS.features)]
    features = features.rename(columns={"PreviousOrders": "Earlier", "IsFirstOrder": "First"})
    return features.assign(y=rows.IsCancelled, risk=truth.CancelChance)


def subscribers(seed, count):
    """Another shape: skewed amounts, a U-shaped effect, an interaction and 30 regions."""
    rng = np.random.default_rng([seed, 2])
    spend, age = rng.lognormal(3, 1.2, count), rng.uniform(18, 80, count)
    plan, region = rng.choice(3, count, p=[0.5, 0.3, 0.2]), rng.integers(30, size=count)
    calls = rng.poisson(1.2, count)
    log_odds = (
        -3.4
        + 0.45 * (np.log(spend) - 3)
        + 1.1 * ((age - 49) / 31) ** 2
        + 0.5 * calls * (plan == 0)
        + 0.4 * np.sin(2.1 * region)
    )
    risk = 1 / (1 + np.exp(-log_odds))
    return pd.DataFrame(
        {
            "spend": spend.round(2),
            "age": age.round(),
            "plan": np.array(["monthly", "yearly", "family"])[plan],
            "region": np.char.add("R", region.astype(str)),
            "calls": calls,
            "noise": rng.normal(size=count).round(3),
            "y": rng.random(count) < risk,
            "risk": risk,
        }
    )
