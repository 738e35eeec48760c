import numpy as np
import pandas as pd
import pytest

import bookstore_lab as lab
from bookstore_lab.data.reviews import load_reviews
from bookstore_lab.data.splits import TEST, TRAIN, VALIDATION
from bookstore_lab.options import Columns, Study


def sides(rows, **columns):
    """The rows that are used, and whether each is a test row."""
    loaded = load_reviews(rows, Study(Columns(label="Topic", text="Text", **columns)))
    return rows.iloc[loaded.positions].assign(is_test=loaded.split.parts == TEST)


def on_both_sides(rows, key):
    return int((rows.is_test.groupby(key.to_numpy()).nunique() > 1).sum())


@pytest.fixture
def doubled(reviews):
    return pd.concat([reviews, reviews.assign(Text=reviews.Text.str.upper())], ignore_index=True)


def test_equal_texts_stay_on_one_side(doubled):
    rows = sides(doubled)
    assert (len(rows), on_both_sides(rows, rows.Text.str.lower())) == (800, 0)


@pytest.mark.parametrize(("customers", "all_are_used"), [(800, True), (150, False)])
def test_equal_texts_and_customers_both_stay_together(doubled, customers, all_are_used):
    doubled["Who"] = np.random.default_rng(0).permutation(800) % customers
    rows = sides(doubled, customer="Who")
    assert on_both_sides(rows, rows.Text.str.lower()) == on_both_sides(rows, rows.Who) == 0
    assert rows.is_test.sum() > 20
    assert (len(rows) == 800) == all_are_used


def test_a_later_copy_of_a_training_text_is_not_judged(doubled):
    hours = np.random.default_rng(1).permutation(800)
    doubled["When"] = pd.date_range("2025-01-01", periods=800, freq="h")[hours]
    rows = sides(doubled, time="When")
    assert on_both_sides(rows, rows.Text.str.lower()) == 0
    assert (~rows.is_test).sum() == 640 and 0 < rows.is_test.sum() < 160


def test_a_time_means_a_split_by_time_outside_the_preset(reviews):
    rows = sides(reviews, time="CreatedAtUtc")
    assert rows.CreatedAtUtc[rows.is_test].min() > rows.CreatedAtUtc[~rows.is_test].max()
    assert lab.topics(reviews, time="CreatedAtUtc").split_by == "text"


def test_given_test_rows_are_all_judged_and_seen_texts_are_counted(reviews):
    distinct = reviews.drop_duplicates("Text")
    rows = pd.concat([distinct[:100].assign(part="test"), distinct[90:].assign(part="train")])
    result = lab.topics(rows, split="part")
    assert result.splits["test"].rows == 100
    assert "among the training rows: 10. On the others" in result.warnings[0]


def test_numeric_classes_sort_by_value(reviews):
    codes = {"Content": 10, "Price": 2, "PrintQuality": 1, "Shipping": -3}
    rows = reviews.assign(Topic=reviews.Topic.astype(str).map(codes))
    loaded = load_reviews(rows, Study(Columns(label="Topic", text="Text")))
    assert loaded.classes == ["-3", "1", "2", "10"]
    assert len(loaded.part(TRAIN, VALIDATION, TEST)) == 400
    assert lab.topics(rows).micro_accuracy.value == lab.topics(reviews).micro_accuracy.value
