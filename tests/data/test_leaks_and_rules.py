import numpy as np
import pandas as pd
import pytest

from bookstore_lab import InputError
from bookstore_lab.data.leaks import check_leaks
from bookstore_lab.data.orders import load_orders
from bookstore_lab.data.rules import Condition, apply_rule
from bookstore_lab.settings import BOOKSTORE_ORDERS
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


@pytest.mark.parametrize("seed", range(8))
def test_the_labs_features_raise_nothing(seed):
    settings = BOOKSTORE_ORDERS.changed(add_feature="PreviousCancellations")
    orders = load_orders(generate_orders(seed).rows, settings)
    assert check_leaks(orders.columns, orders.labels, ("kept", "cancelled"), ()) == []


@pytest.mark.parametrize(
    ("rule", "holds"),
    [
        ("x>1", [0, 0, 1, 0]),
        ("x <= 1", [1, 1, 0, 0]),
        ("x=true", [0, 1, 0, 0]),
        ("x!=2", [1, 1, 0, 0]),
    ],
)
def test_conditions_on_numbers(rule, holds):
    assert Condition.parse(rule).holds(np.array([0, 1, 2, np.nan])).tolist() == holds


@pytest.mark.parametrize(
    ("rule", "message"),
    [("x", "not a condition"), ("x=Cahs", "'Cash'"), ("x>3", "holds text"), ("x=exit()", "no row")],
)
def test_a_mistyped_rule_is_refused(rule, message):
    with pytest.raises(InputError, match=message):
        Condition.parse(rule).holds(pd.Categorical(["Cash", "Card"]))


def test_a_condition_that_tells_no_rows_apart_is_pointed_out():
    conditions = [Condition.parse(text) for text in ("x>10", "x>10%", "x<10")]
    flagged, warnings = apply_rule(conditions[:2], {"x": np.array([0, 0.1, 0.15])})
    assert flagged.tolist() == [False, False, True]
    assert [warning.split(",")[0] for warning in warnings] == ["--rule 'x>10' holds for no row"]
    assert "every row" in apply_rule(conditions[2:], {"x": np.zeros(2)})[1][0]
