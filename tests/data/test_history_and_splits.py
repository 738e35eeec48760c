import numpy as np
import pandas as pd
import pytest
from helpers import column
from hypothesis import given
from hypothesis import strategies as st
from sklearn.utils import murmurhash3_32

from bookstore_lab import InputError
from bookstore_lab.data import splits
from bookstore_lab.data.customers import identify
from bookstore_lab.data.history import Events, history_features
from bookstore_lab.data.orders import load_orders
from bookstore_lab.experiments.fitting import stopping_rows
from bookstore_lab.settings import BOOKSTORE_ORDERS, HISTORY_FEATURES, Settings

# (customer, day, days until its cancellation is known or None)
order_lists = st.lists(
    st.tuples(st.integers(0, 3), st.integers(0, 8), st.none() | st.integers(0, 4)),
    min_size=1,
    max_size=25,
)


def features(rows):
    orders = Events(np.array([r[0] for r in rows]), np.array([r[1] for r in rows], "M8[D]"))
    known = np.array(
        [
            np.datetime64("NaT", "D") if r[2] is None else np.datetime64(r[1] + r[2], "D")
            for r in rows
        ]
    )
    return np.column_stack(list(history_features(HISTORY_FEATURES, orders, orders, known).values()))


@given(order_lists)
def test_history_is_what_a_naive_loop_counts(rows):
    for (who, day, _), found in zip(rows, features(rows), strict=True):
        earlier = [r for r in rows if r[0] == who and r[1] < day]
        cancelled = [r for r in earlier if r[2] is not None and r[1] + r[2] < day]
        assert found.tolist() == [len(earlier), not earlier, len(cancelled)]


@given(order_lists, order_lists)
def test_later_and_simultaneous_rows_never_change_earlier_features(rows, others):
    last = max(day for _, day, _ in rows)
    later = [(who, last + day, delay) for who, day, delay in others]
    assert (features(later + rows)[len(later) :] == features(rows)).all()


def previous_cancellations(ordered, known, **options):
    rows = pd.DataFrame(
        {"n": range(3), "who": "A", "at": ordered, "known": [known, "", ""], "y": [1, 0, 0]}
    )
    settings = Settings(
        label="y", customer="who", time="at", features=("n", "PreviousCancellations")
    )
    return (
        load_orders(rows, settings.changed(**options)).columns.sort_values("n").iloc[:, 1].tolist()
    )


DAYS = ["2025-01-01", "2025-01-03", "2025-01-06"]


def test_a_cancellation_counts_from_when_it_was_known():
    assert previous_cancellations(DAYS, "2025-01-05", outcome_time="known") == [0, 0, 1]
    assert previous_cancellations(DAYS, "", outcome_delay=4) == [0, 0, 1]
    assert previous_cancellations(DAYS, "", outcome_delay=0.5) == [0, 1, 1]
    assert previous_cancellations(DAYS, "", outcome_delay=0) == [0, 1, 1]


def test_a_date_with_no_hour_is_known_only_once_that_day_is_over():
    ordered = ["2025-01-01 09:00", "2025-01-01 15:00", "2025-01-02 09:00"]
    assert previous_cancellations(ordered, "2025-01-01", outcome_time="known") == [0, 0, 1]


def test_outcome_times_must_be_given_and_make_sense():
    with pytest.raises(InputError, match=r"--outcome-time.*--outcome-delay"):
        previous_cancellations(DAYS, "")
    with pytest.raises(InputError, match="earlier than the order in row 1"):
        previous_cancellations(DAYS, "2024-12-01", outcome_time="known")


def test_the_split_is_ml_nets():
    ids = [f"C{n:05}" for n in range(1, 500)] + ["müşteri"]
    customers = identify(column(ids), [], len(ids))
    assert (customers.lots(7)[0], customers.lots(11)[0]) == pytest.approx(
        (0.554011, 0.284775), abs=1e-6
    )

    def lot(key, seed):
        return (murmurhash3_32(key, seed, positive=True) % 2**30 + 0.5) / 2**30

    expected = [
        "test" if lot(k, 7) < 0.2 else "validation" if lot(k, 11) < 0.25 else "train" for k in ids
    ]
    assert [splits.PARTS[part] for part in splits.split_by_customer(customers)] == expected


def test_a_split_by_time_keeps_the_future_for_the_test():
    times = np.random.default_rng(0).integers(0, 50, 1000).astype("M8[D]")
    parts = splits.split_by_time(times)
    assert all(times[parts == part].max() < times[parts == part + 1].min() for part in (0, 1))
    assert np.bincount(parts) / 1000 == pytest.approx([0.6, 0.2, 0.2], abs=0.03)


def test_early_stopping_holds_out_whole_customers(orders):
    loaded = load_orders(orders, BOOKSTORE_ORDERS)
    train = loaded.rows_of(splits.TRAIN)
    held_out, who = stopping_rows(loaded, train), loaded.customers.codes[train]
    assert 0.05 < held_out.mean() < 0.25
    assert not set(who[held_out]) & set(who[~held_out])


def test_halves_hold_whole_customers_and_share_a_rare_class():
    customers = identify(column([f"c{n // 2}" for n in range(200)]), [], 200)
    labels = np.isin(np.arange(200), [0, 10, 20, 30])
    parts = splits.split_in_halves(customers, labels)
    assert (parts[::2] == parts[1::2]).all()
    assert np.bincount(parts).tolist() == [0, 100, 100]
    assert np.bincount(parts[labels]).tolist() == [0, 2, 2]
