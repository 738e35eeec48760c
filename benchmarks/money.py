"""Does it save more money than the alternatives? Everything runs with default settings."""

import ast
import subprocess
import sys

import numpy as np
import pandas as pd
from sklearn.metrics import make_scorer
from sklearn.model_selection import TunedThresholdClassifierCV

import bookstore_lab as lab
from benchmarks import worlds
from benchmarks.timing import SHARED, environment, release, report

PEERS = SHARED / "baseline" / "money_peers.py"
ROLES = {"label": "Label", "false_alarm_cost": "FalseAlarmCost", "miss_cost": "MissCost"}
MISS, FALSE_ALARMS = 40, (2, 3, 5, 10)


def share_saved(rows, split):
    """On the peers' own split, and by their own measure."""
    is_test = np.random.default_rng(split).random(len(rows)) < 0.25
    features = [name for name in rows if name not in ROLES.values()]
    marked = rows.assign(Part=np.where(is_test, "test", "train"))
    result = lab.cancel(marked, features=features, split="Part", draws=0, **ROLES)
    test = lab.to_frame(lab.predict(result, rows[is_test]))
    if_flagged, if_not = test.FalseAlarmCost * (1 - test.Label), test.MissCost * test.Label
    return 1 - np.where(test.flagged, if_flagged, if_not).sum() / min(
        if_flagged.sum(), if_not.sum()
    )


def costs_by_row(_folder):
    python, leads = (
        environment("peers", "skrub", "empulse", "xgboost-cpu"),
        [],
    )
    for path in sorted((SHARED / "data" / "money").iterdir()):
        printed = subprocess.check_output([python, PEERS, "savings", path], text=True)
        peers = ast.literal_eval(printed[printed.index("{") :])
        best = max(peers, key=peers.get)
        ours = np.mean([share_saved(pd.read_csv(path), split) for split in range(4)])
        leads.append(ours - peers[best])
        work = f"Share of cost saved, {path.name.split('.')[0]}"
        report(
            work,
            f"{ours:.3f}",
            f"{best}: {peers[best]:.3f}",
            f"{leads[-1]:+.3f}",
            "no less",
            round(ours, 3) >= peers[best],
        )
    report(
        "The same, on average",
        "",
        "the best peer on each",
        f"{np.mean(leads):+.3f}",
        "+0.01",
        np.mean(leads) >= 0.01,
    )


def hotel_bookings():
    """The bookings with their arrival, value and split, and the options of the call list."""
    rows = pd.read_csv(SHARED / "data" / "hotel_bookings.csv.gz")
    day = rows.filter(regex="arrival_date_(year|month|day)").astype(str).agg(" ".join, axis=1)
    rows["arrival"] = pd.to_datetime(day, format="%Y %B %d")
    rows["nights"] = rows.stays_in_week_nights + rows.stays_in_weekend_nights
    rows["value"] = (rows.adr * rows.nights).clip(lower=0)
    early = np.where(rows.arrival <= "2016-11-30", "train", "validation")
    rows["part"] = np.where(rows.arrival <= "2017-03-31", early, "test")
    features = (
        "hotel market_segment deposit_type customer_type lead_time adults adr nights agent meal "
        "previous_cancellations total_of_special_requests distribution_channel is_repeated_guest "
        "reserved_room_type"
    )
    options = {"label": "is_canceled", "time": "arrival", "split": "part", "capacity": "30/day"}
    costs = {"value": "value", "action_cost": 2, "success_rate": 0.2, "currency": "EUR"}
    return rows, options | costs | {"features": features.split()}


def call_list(_folder):
    rows, options = hotel_bookings()
    result = lab.cancel(rows, **options)
    called = lab.to_frame(lab.predict(result, rows[rows.part == "test"])).query("flagged")
    gain, most = result.savings["nobody"].value, called.groupby("arrival").size().max()
    same = np.isclose((0.2 * called.value * called.is_canceled - 2).sum(), gain)
    report(
        "The hotel call list",
        f"{gain:,.0f} EUR",
        f"biggest first: {gain - result.savings['biggest'].value:,.0f} EUR",
        f"at most {most} a day; `predict` gives {'the same' if same else 'another'} list",
        "547,000 EUR",
        gain >= 547_000 and most <= 30 and same,
    )


def money_lost(new, false_alarm, flagged):
    """Against knowing the true probabilities, for 4,800 rows: one test set of the lab."""
    gain = new.risk * MISS - (1 - new.risk) * false_alarm
    return 4_800 * (np.maximum(gain, 0) - gain * flagged).mean()


def our_flags(rows, new, false_alarm):
    options = {
        "label": "y",
        "features": list(new),
        "false_alarm_cost": false_alarm,
        "miss_cost": MISS,
    }
    return lab.to_frame(lab.predict(lab.cancel(rows, draws=0, **options), new)).flagged


def tuned_flags(rows, new, false_alarm):
    """On four fifths of the rows, since the other two keep a fifth for their test."""
    saved = make_scorer(lambda y, flag: MISS * (y & flag).sum() - false_alarm * (~y & flag).sum())
    model = TunedThresholdClassifierCV(lab.logistic_pipeline(), scoring=saved)
    rows = rows.sample(frac=0.8, random_state=0)
    return model.fit(rows[list(new)], rows.y).predict(new)


RELEASE_SCRIPT = """
import sys, pandas as pd, bookstore_lab as lab
new, flags = pd.read_parquet(sys.argv[1] + "/new.parquet"), {}
for seed, rows in pd.read_parquet(sys.argv[1] + "/rows.parquet").groupby("seed"):
    for cost in sys.argv[3:]:
        result = lab.cancel(rows, label="y", features=list(new), draws=0,
                            false_alarm_cost=float(cost), miss_cost=float(sys.argv[2]))
        flags[f"{seed} {cost}"] = lab.to_frame(lab.predict(result, new)).flagged
pd.DataFrame(flags).to_parquet(sys.argv[1] + "/flags.parquet")
"""


def release_flags(folder, samples, new):
    new.to_parquet(folder / "new.parquet")
    pd.concat(rows.assign(seed=n) for n, rows in enumerate(samples)).to_parquet(
        folder / "rows.parquet"
    )
    command = [sys.executable, "-c", RELEASE_SCRIPT, folder, *map(str, (MISS, *FALSE_ALARMS))]
    subprocess.run(command, cwd=release(folder), check=True)
    return pd.read_parquet(folder / "flags.parquet")


def regret(folder):
    for world, seeds in [(worlds.bookstore, 12), (worlds.subscribers, 4)]:
        new = world(2_000, 24_000)
        features = new.drop(columns=["y", "risk"])
        for count in (5_000, 24_000):
            samples = [world(1_000 + seed, count).drop(columns="risk") for seed in range(seeds)]
            released = release_flags(folder, samples, features)
            lost = [
                [
                    money_lost(new, cost, flags)
                    for flags in (
                        our_flags(rows, features, cost),
                        released[f"{n} {cost}"],
                        tuned_flags(rows, features, cost),
                    )
                ]
                for n, rows in enumerate(samples)
                for cost in FALSE_ALARMS
            ]
            ours, before, tuned = np.mean(lost, axis=0)
            report(
                f"Money lost, {world.__name__}, {count:,} rows",
                f"{ours:,.0f}",
                f"0.1.0: {before:,.0f}; `TunedThresholdClassifierCV`: {tuned:,.0f}",
                f"{ours / before:.2f}; {ours / tuned:.2f}",
                "0.5; 0.9",
                ours <= 0.5 * before and ours <= 0.9 * tuned,
            )
