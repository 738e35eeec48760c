import numpy as np
import pandas as pd
import pytest

from bookstore_lab import InputError
from bookstore_lab.data.features import read_features
from bookstore_lab.data.leaks import check_leaks
from bookstore_lab.data.orders import load_orders
from bookstore_lab.data.rules import Rule
from bookstore_lab.files.format import FileFormat
from bookstore_lab.files.reading import read_table
from bookstore_lab.options import Columns, Study
from bookstore_lab.options.presets import for_orders
from data_gen import generate_orders

RNG = np.random.default_rng(0)
LABELS, NOISE = RNG.random(5000) < 0.05, RNG.random(5000)


def check(values, allowed=()):
    return check_leaks(pd.DataFrame({"x": values}), LABELS, ("kept", "cancelled"), allowed)


@pytest.mark.parametrize(
    "values",
    [
        np.where(LABELS, np.nan, NOISE),
        np.where(LABELS, NOISE, np.nan),
        LABELS * NOISE,
        LABELS + NOISE,
        pd.Categorical(np.where(LABELS, "refunded", "sent")),
        pd.Categorical(np.where(LABELS, NOISE.astype(str), "")),
        (LABELS ^ (NOISE < 0.01)).astype(float),
    ],
)
def test_a_feature_that_gives_the_answer_away_is_refused_unless_allowed(values):
    with pytest.raises(InputError, match=r"'x' gives the answer away.*--allow-leak x"):
        check(values)
    assert "kept by --allow-leak" in check(values, ["x"])[0]


def test_a_feature_that_rules_a_class_out_gets_a_warning():
    parking = (NOISE < 0.2) & ~LABELS
    (warning,) = check(parking.astype(float))
    assert f"none of the {parking.sum():,} training rows" in warning


@pytest.mark.parametrize(
    "values", [NOISE, pd.Categorical(NOISE.astype(str)), np.full(5000, np.nan)]
)
def test_noise_ids_and_nothing_are_no_leak(values):
    assert check(values) == []


@pytest.mark.parametrize("seed", range(4))
def test_the_labs_features_raise_nothing(seed):
    study = for_orders(Study(Columns(add_feature="PreviousCancellations")), generated=True)
    rows = load_orders(generate_orders(seed).rows, study).rows
    assert check_leaks(rows.columns, rows.labels, ("kept", "cancelled"), ()) == []


ROWS = {
    "x": [0, 1, 2, np.nan],
    "meal": ["Bed and Breakfast", "Cash", "Cash", "Half or Full"],
    "day": ["2025-01-01", "2025-02-01", "2025-03-01", "2025-04-01"],
}


def flags(*texts):
    table = read_table(pd.DataFrame(ROWS), [], FileFormat())
    rows, _ = read_features(table, list(ROWS))
    return Rule.parse(texts).checked(rows, table, ["day"]).flags(rows).tolist(), table.warnings


@pytest.mark.parametrize(
    ("rule", "holds"),
    [
        (["x>1"], [0, 0, 1, 0]),
        (["x <= 1"], [1, 1, 0, 0]),
        (["x=true"], [0, 1, 0, 0]),
        (["x!=2"], [1, 1, 0, 0]),
        (["x>10%"], [0, 1, 1, 0]),
        (["day>=2025-03-01"], [0, 0, 1, 1]),
        (["meal=cash AND x>1"], [0, 0, 1, 0]),
        (["meal=cash and x>1", "x=0"], [1, 0, 1, 0]),
        (["x=0 or meal=cash and x>1"], [1, 0, 1, 0]),
        (["meal=Bed and Breakfast and x<1"], [1, 0, 0, 0]),
        (["meal=Half or Full or x=1"], [0, 1, 0, 1]),
    ],
)
def test_rules(rule, holds):
    assert flags(*rule) == (holds, [])


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("x", "not a condition"),
        ("meal=Cahs", "'Cash'"),
        ("meal>3", "holds text"),
        ("meal=exit()", "no row"),
        ("x>1 and", "holds numbers"),
        ("day>soon", "holds dates"),
    ],
)
def test_a_mistyped_rule_is_refused(rule, message):
    with pytest.raises(InputError, match=message):
        flags(rule)


def test_a_condition_that_tells_no_rows_apart_is_pointed_out():
    assert "'x>10' holds for no row" in flags("x>10")[1][0]
