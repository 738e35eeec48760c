"""Do new orders behave like the test rows? The share flagged and the actual rate, by month."""

import numpy as np
import pandas as pd

from bookstore_lab.data.new_rows import NewOrders, OrderLog
from bookstore_lab.data.outcomes import DAY
from bookstore_lab.errors import listing
from bookstore_lab.metrics.drift import Rate, monthly_rates
from bookstore_lab.results.predictions import Period


def without_recent(
    new: OrderLog, earlier: OrderLog | None, wait_days: float | None
) -> tuple[np.ndarray, int]:
    """The labels, with NaN for rows too recent to have an outcome; and how many those are."""
    if new.times is None or (wait_days is None and new.known is None):
        return new.labels, 0
    wait = new.known.wait if new.known and wait_days is None else DAY * (wait_days or 0)
    latest = new.known.latest if new.known else new.times.max()
    if earlier and earlier.times is not None:
        latest = max(latest, earlier.times.max())
    too_recent = (new.times > latest - wait) & ~np.isnan(new.labels)
    return np.where(too_recent, np.nan, new.labels), int(too_recent.sum())


def drift_by_period(
    expected: dict[str, Rate], new: NewOrders, flagged: np.ndarray, labels: np.ndarray, held: bool
) -> tuple[Period, ...]:
    """If a capacity `held` the list, its share says nothing about drift."""
    periods = {"all": np.arange(len(flagged))}
    if new.log.times is not None:
        months = pd.Series(new.log.times.astype("datetime64[M]").view(np.int64))
        by_month = sorted(months.groupby(months).indices.items())
        periods |= {str(np.datetime64(int(month), "M")): rows for month, rows in by_month}

    rates: dict[str, dict[str, Rate]] = {}
    for kind, happened in {"flagged": flagged.astype(float), "actual": labels}.items():
        known = {name: rows[~np.isnan(happened[rows])] for name, rows in periods.items()}
        names = [name for name, rows in known.items() if len(rows)]
        found = [
            rate
            for some in (names[:1], names[1:])
            for rate in monthly_rates(happened, new.customers, [known[name] for name in some])
        ]
        rates[kind] = dict(zip(names, found, strict=True))

    def moved(name: str) -> tuple[str, ...]:
        kinds = [kind for kind in rates if name in rates[kind] and not (held and kind == "flagged")]
        return tuple(k for k in kinds if rates[k][name].differs_from(expected[k], 2 * len(periods)))

    actual = {name: rate.share for name, rate in rates["actual"].items()}
    return tuple(
        Period(name, len(rows), rates["flagged"][name].share, actual.get(name), moved(name))
        for name, rows in periods.items()
    )


def drift_warnings(expected: dict[str, Rate], periods: tuple[Period, ...]) -> list[str]:
    warnings = []
    for kind, words in [("flagged", "share flagged"), ("actual", "actual rate")]:
        if moved := [f"{p.name} ({getattr(p, kind):.1%})" for p in periods if kind in p.moved]:
            warnings.append(
                f"The {words} has moved from the expected {expected[kind].share:.1%} by more than "
                f"sampling noise in: {listing(moved)}. Look for the cause, and refit if it lasts."
            )
    return warnings
