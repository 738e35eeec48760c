"""The label of each row, and when it became known."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from bookstore_lab.data.history import when_known
from bookstore_lab.errors import InputError, listing, quoted
from bookstore_lab.files.table import MISSING_WORDS, Table
from bookstore_lab.files.times import holds_times, read_times
from bookstore_lab.files.values import label_key, read_labels, read_outcomes
from bookstore_lab.options import Columns
from bookstore_lab.words import fold

DAY = np.timedelta64(86_400_000_000, "us")
# A row is old enough to have an outcome once this share of the positives would have shown.
KNOWN_SHARE = 0.9


@dataclass(frozen=True)
class OutcomeTimes:
    known_at: np.ndarray  # for a positive row; otherwise NaT
    wait: np.timedelta64  # how long it takes until "no news" means a negative
    latest: np.datetime64  # the last moment that the file knows of

    @property
    def wait_days(self) -> float:
        return float(self.wait / DAY)


def read_row_times(table: Table, name: str) -> np.ndarray:
    times = read_times(table[name])
    table[name].refuse(np.isnat(times), "is empty", "Fill in the time, or remove the row.")
    return times


def label_is_a_time(table: Table, columns: Columns) -> bool:
    """Such as "Cancelled at": a filled cell is a positive, and says when it became known."""
    return columns.positive is None and holds_times(table[str(columns.label)])


def read_known_labels(table: Table, columns: Columns, both_classes: bool = True) -> np.ndarray:
    """The labels of a file to learn from or to judge on, where every row must have one."""
    column = table[str(columns.label)]
    if label_is_a_time(table, columns):
        return ~np.isnat(read_times(column))
    if both_classes:
        return read_labels(column, columns.positive)
    return read_outcomes(column, columns.positive) == 1


def read_new_labels(table: Table, columns: Columns) -> np.ndarray:
    """For `predict`: 1, 0, or NaN where there is no outcome yet, as with the value "pending"."""
    if columns.label not in table:
        return np.full(len(table), np.nan)
    column = table[str(columns.label)]
    if columns.outcome_time == columns.label:
        return (~np.isnat(read_times(column))).astype(float)
    if columns.negative is None:
        return read_outcomes(column, columns.positive, pending=True)
    codes, spellings = column.distinct()
    meaning = {"no": 0.0, label_key(columns.negative): 0.0, label_key(columns.positive or "1"): 1.0}
    outcomes = np.array([meaning.get(label_key(name), np.nan) for name in spellings])
    others = [
        quoted(name)
        for name, outcome in zip(spellings, outcomes, strict=True)
        if np.isnan(outcome) and fold(name) not in MISSING_WORDS
    ]
    if others:
        table.warnings.append(
            f"{column.where} holds {listing(sorted(others))}, unseen in training. Those outcomes "
            "count as not yet known; if they are only spelled differently, give --positive."
        )
    return outcomes[codes]


def read_outcome_times(
    table: Table, columns: Columns, positive: np.ndarray, times: np.ndarray
) -> OutcomeTimes | None:
    """None if neither the file nor the options say when outcomes become known."""
    column = table[str(columns.outcome_time)] if columns.outcome_time in table else None
    if column is None and columns.outcome_delay is None:
        return None
    if column is None and columns.outcome_time:
        table.warnings.append(
            f"{table.source} has no column {columns.outcome_time!r}, so --outcome-delay is used."
        )
    stated = pd.Series(read_times(column)).where(positive) if column else None
    known = when_known(pd.Series(times), stated, columns.outcome_delay).where(positive).to_numpy()
    if column:
        column.refuse(known < times, "is earlier than the order", "Correct the time.")
        if undated := np.count_nonzero(positive & np.isnat(known)):
            table.warnings.append(
                f"{column.where} is empty for {undated:,} positive rows. They are taken to have "
                "the usual delay; give --outcome-delay to set it."
            )
    wait = _usual_wait(times, known) if column else DAY * (columns.outcome_delay or 0)
    stamps = [times] if stated is None else [times, stated.dropna().to_numpy()]
    latest = max(_last_but_for_typos(some, wait) for some in stamps if len(some))
    return OutcomeTimes(np.where(positive & np.isnat(known), times + wait, known), wait, latest)


def require_outcome_times(table: Table, columns: Columns) -> None:
    if columns.outcome_time not in table and columns.outcome_delay is None:
        absent = f"{table.source} has no column {columns.outcome_time!r}. "
        raise InputError(
            f"{absent * bool(columns.outcome_time)}PreviousCancellations must know when each "
            "cancellation became known.",
            "Name that column with --outcome-time, or give the usual days with --outcome-delay.",
        )


def _last_but_for_typos(times: np.ndarray, wait: np.timedelta64) -> np.datetime64:
    """A few times far beyond all the others must not move the end of the file."""
    few = min(len(times), 3 + len(times) // 500)
    last = np.sort(np.partition(times.view(np.int64), -few)[-few:]).view(times.dtype)
    return last[last <= last[0] + max(wait / 4, DAY)][-1]


def _usual_wait(times: np.ndarray, known: np.ndarray) -> np.timedelta64:
    """Measured on the older half of the rows, because the newer ones show only short delays."""
    delays = (known - times)[~np.isnat(known)]
    is_older = times.view(np.int64)[~np.isnat(known)] <= np.median(times.view(np.int64))
    delays = np.sort(delays[is_older] if is_older.any() else delays)
    return delays[int(KNOWN_SHARE * len(delays))] if len(delays) else 0 * DAY
