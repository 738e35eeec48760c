"""Inputs that the product was not shaped around: shuffled rows, long ids and real text.

They are made in a process of their own, since a child's peak memory starts from its parent's.
"""

import hashlib
import sys
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import worlds
from bookstore_lab.files.writing import write_generated
from data_gen import generate_orders


def long_ids(ids):
    codes, names = pd.factorize(ids)
    hashed = [hashlib.md5(str(name).encode()).hexdigest() for name in names]
    return pd.Categorical.from_codes(codes, hashed)


def orders(count):
    rows = generate_orders(99, count).rows.sample(frac=1, random_state=0)
    return rows.assign(CustomerId=long_ids(rows.CustomerId))


def labelled_scores(count, rate):
    rng = np.random.default_rng(99)
    scores = rng.beta(2, 2 / rate - 2, count)
    return rng.random(count) < scores, scores, rng.integers(0, count // 6, count)


def scores(count):
    labels, risk, who = labelled_scores(count, 0.05)
    return pd.DataFrame({"label": labels.astype(int), "score": risk, "customer": long_ids(who)})


def priced(count):
    """Twelve columns of an analyst's export, with each row's own costs."""
    rng, rows = np.random.default_rng(99), worlds.subscribers(99, count)
    visits, channel = rng.geometric(0.15, count), rng.integers(5, size=count)
    product, tenure = rng.zipf(1.3, count) % 400, rng.gamma(2, 14, count).round()
    log_odds = np.log(rows.risk / (1 - rows.risk)) + 0.3 * np.cos(product) - tenure / 70
    log_odds += 0.6 * (channel == 3) * (visits < 3)
    return rows.drop(columns=["y", "risk"]).assign(
        visits=visits,
        channel=np.array(["web", "app", "shop", "phone", "partner"])[channel],
        product=np.char.add("P", product.astype(str)),
        tenure=np.where(rng.random(count) < 0.05, np.nan, tenure),
        discount=rng.choice([0, 0.1, 0.25], count),
        paperless=(rng.random(count) < 0.6).astype(int),
        Label=(rng.random(count) < 1 / (1 + np.exp(-log_odds))).astype(int),
        FalseAlarmCost=rng.choice([2, 3, 5], count),
        MissCost=(10 + rows.spend).round(2),
    )


if __name__ == "__main__":
    kind, count, path = sys.argv[1:]
    with Path(path).open("wb") as file:
        write_generated(
            {"orders": orders, "scores": scores, "priced": priced}[kind](int(count)), file
        )
