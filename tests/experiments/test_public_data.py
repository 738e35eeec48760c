"""Published values and real data, with no special case for any file."""

import pandas as pd
import pytest
from helpers import COSTS, public
from pytest import approx

import bookstore_lab as lab

HOTEL = [
    *["hotel", "market_segment", "deposit_type", "customer_type", "lead_time", "adults", "adr"],
    *["previous_cancellations", "total_of_special_requests"],
]


def test_yardsticks_two_classes():
    result = lab.evaluate(
        public("two_class_example.csv"), label="truth", positive="Class1", score="Class1"
    )
    model = result.models["Class1"]
    expected = [0.939313857390, 0.946557023999, 0.328309649885, 0.10561859]
    assert list(model.metrics.values()) == approx(expected, abs=1e-8)
    c = model.at_half
    assert (c.tp, c.fn, c.fp, c.tn, c.f1) == (227, 31, 50, 192, approx(0.848598130841))


def test_yardsticks_four_classes():
    found = lab.to_dict(
        lab.evaluate(public("hpc_cv.csv"), label="obs", class_scores=["VF", "F", "M", "L"])
    )
    values = [found[key] for key in ("micro_accuracy", "macro_accuracy", "macro_f1", "log_loss")]
    assert values == approx(
        [0.708681857514, 0.560339642528, 0.570451209073, 0.802136750916], abs=1e-9
    )


def test_altman_and_blands_scans():
    result = lab.evaluate(
        public("pathology.csv"), label="pathology", predicted="scan", positive="abnorm"
    )
    counts = result.models["scan"].at_half
    assert (counts.recall, counts.specificity) == (231 / 258, 54 / 86)


@pytest.mark.slow
def test_hotel_bookings():
    path, options = public("hotel_bookings.csv.gz"), {"label": "is_canceled", "features": HOTEL}
    result = lab.cancel(path, **options, **COSTS)
    assert 0.85 <= result.models[result.decision.model].roc_auc <= 0.88  # 0.89 if copies leak
    with pytest.raises(lab.InputError, match="'reservation_status' gives the answer away"):
        lab.cancel(path, **options, add_feature="reservation_status")
    parking = lab.cancel(
        path, label="is_canceled", features=["required_car_parking_spaces", "children"]
    )
    assert "'required_car_parking_spaces' rules a class out" in " ".join(parking.warnings)


@pytest.mark.parametrize("split_by", ["customer", "time"])
def test_retail_orders(split_by):
    options = {
        **{"label": "AnyCredited", "customer": "CustomerID", "time": "InvoiceDate"},
        **{"outcome_time": "FirstCreditDate", "split_by": split_by, **COSTS},
        "features": [
            "Country",
            "Lines",
            "Quantity",
            "Total",
            "PreviousOrders",
            "PreviousCancellations",
        ],
    }
    result = lab.cancel(public("retail_orders.csv"), **options)
    assert 0.65 < result.models[result.leader].roc_auc < 0.85
    assert all("left out" in warning for warning in result.warnings)
    with pytest.raises(lab.InputError, match=r"'CreditedQuantity'.*'FirstCreditDate'"):
        lab.cancel(
            public("retail_orders.csv"),
            **options,
            add_feature=["CreditedQuantity", "FirstCreditDate"],
        )


@pytest.mark.slow
def test_banking77():
    parts = [
        pd.read_csv(public(f"banking77_{name}.csv")).assign(part=name) for name in ("train", "test")
    ]
    result = lab.topics(pd.concat(parts), text="text", label="category", split="part")
    assert result.micro_accuracy.value >= 0.91
    lines = repr(result).splitlines()
    assert "3. The most confused pairs (test)" in lines
    assert len(lines) < 110 and max(map(len, lines)) <= 80
