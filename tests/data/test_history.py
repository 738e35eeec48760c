import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bookstore_lab as lab
from bookstore_lab.data.orders import load_orders
from bookstore_lab.options import HISTORY_FEATURES, Columns, SplitPlan, Study

# (customer, day, days until its cancellation is known or None)
order_lists = st.lists(
    st.tuples(st.integers(0, 3), st.integers(0, 8), st.none() | st.integers(0, 4)),
    min_size=1,
    max_size=25,
)


def features(rows):
    frame = pd.DataFrame(rows, columns=["who", "day", "wait"], index=[7] * len(rows), dtype=float)
    frame["at"] = pd.Timestamp("2025-01-01 12:00") + pd.to_timedelta(frame.day, "D")
    frame["known"] = frame["at"] + pd.to_timedelta(frame.wait, "D")
    found = lab.add_history(frame, customer="who", time="at", outcome_time="known")
    assert found[list(frame)].equals(frame)
    return found[list(HISTORY_FEATURES)].to_numpy()


@settings(max_examples=30)
@given(order_lists)
def test_history_is_what_a_naive_loop_counts(rows):
    for (who, day, _), found in zip(rows, features(rows), strict=True):
        earlier = [r for r in rows if r[0] == who and r[1] < day]
        cancelled = [r for r in earlier if r[2] is not None and r[1] + r[2] < day]
        assert found.tolist() == [len(earlier), not earlier, len(cancelled)]


@settings(max_examples=20)
@given(order_lists, order_lists)
def test_later_and_simultaneous_rows_never_change_earlier_features(rows, others):
    last = max(day for _, day, _ in rows)
    later = [(who, last + day, delay) for who, day, delay in others]
    assert (features(later + rows)[len(later) :] == features(rows)).all()


def test_orders_with_no_customer_have_no_past():
    rows = pd.DataFrame({"who": [None, None], "at": ["2025-01-01", "2025-02-01"], "y": [1, 0]})
    found = lab.add_history(rows, customer="who", time="at", label="y", outcome_delay=1)
    assert found[["PreviousOrders", "PreviousCancellations"]].to_numpy().sum() == 0


def test_add_history_does_not_guess_between_day_and_month():
    with pytest.raises(lab.InputError, match="format="):
        lab.add_history(pd.DataFrame({"CustomerId": ["A"], "OrderedAtUtc": ["03.04.2025"]}))


DAYS = ["2025-01-01", "2025-01-03", "2025-01-06"]


def counted(rows, name, **options):
    columns = Columns(label="y", customer="who", time="at", features=("n", name), **options)
    loaded = load_orders(rows, Study(columns, SplitPlan(split_by="customer"), preset=True))
    return loaded.rows.columns.sort_values("n")[name].tolist()


def three_orders(ordered=DAYS, known=""):
    return pd.DataFrame(
        {"n": range(3), "who": "A", "at": ordered, "known": [known, "", ""], "y": [1, 0, 0]}
    )


@pytest.mark.parametrize(
    ("known", "options", "counts"),
    [
        ("2025-01-05", {"outcome_time": "known"}, [0, 0, 1]),
        ("", {"outcome_delay": 4}, [0, 0, 1]),
        ("", {"outcome_delay": 0.5}, [0, 1, 1]),
        ("", {"outcome_delay": 0}, [0, 1, 1]),
        ("", {"outcome_time": "known", "outcome_delay": 4}, [0, 0, 1]),
        ("2025-01-02", {"outcome_time": "known", "outcome_delay": 4}, [0, 1, 1]),
    ],
)
def test_a_cancellation_counts_from_when_it_was_known(known, options, counts):
    assert counted(three_orders(known=known), "PreviousCancellations", **options) == counts


def test_a_date_with_no_hour_is_known_only_once_that_day_is_over():
    rows = three_orders(["2025-01-01 09:00", "2025-01-01 15:00", "2025-01-02 09:00"], "2025-01-01")
    assert counted(rows, "PreviousCancellations", outcome_time="known") == [0, 0, 1]


def test_outcome_times_must_be_given_and_make_sense():
    with pytest.raises(lab.InputError, match=r"--outcome-time.*--outcome-delay"):
        counted(three_orders(), "PreviousCancellations")
    with pytest.raises(lab.InputError, match="earlier than the order in row 1"):
        counted(three_orders(known="2024-12-01"), "PreviousCancellations", outcome_time="known")


def test_a_files_own_history_column_is_never_replaced_in_silence():
    rows = three_orders().assign(PreviousOrders=[5, 6, 7])
    with pytest.raises(
        lab.InputError, match=r"differs from our count.* 3 of 3.*--history-features"
    ):
        counted(rows, "PreviousOrders")
    assert counted(rows, "PreviousOrders", history_features="read") == [5, 6, 7]
    assert counted(rows, "PreviousOrders", history_features="count") == [0, 1, 2]
    assert counted(rows.assign(PreviousOrders=np.arange(3)), "PreviousOrders") == [0, 1, 2]
