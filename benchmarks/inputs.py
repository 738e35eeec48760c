"""Inputs that the product was not shaped around: shuffled rows, long ids and real text.

They are made in a process of their own, since a child's peak memory starts from its parent's.
"""

import hashlib
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split

from benchmarks.timing import ROOT
from bookstore_lab.render.tables import write_generated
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


def texts(count):
    """A Banking77 message, then the first five words of another. `Part` is the port's split."""
    files = (ROOT.parent / "shared" / "data").glob("banking77_*.csv")
    messages = pd.concat(map(pd.read_csv, sorted(files)), ignore_index=True)
    first, second = np.random.default_rng(99).integers(0, len(messages), (2, count))
    tails = messages.text.str.split().str[:5].str.join(" ").to_numpy()
    rows = messages.iloc[first].reset_index(drop=True).set_axis(["Text", "Topic"], axis=1)
    test = train_test_split(rows.index, test_size=0.2, random_state=7)[1]
    return rows.assign(
        Text=rows.Text + " " + tails[second], Part=np.where(rows.index.isin(test), "test", "train")
    )


if __name__ == "__main__":
    kind, count, path = sys.argv[1:]
    with Path(path).open("wb") as file:
        write_generated(
            {"orders": orders, "scores": scores, "texts": texts}[kind](int(count)), file
        )
