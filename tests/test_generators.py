import hashlib
from pathlib import Path

import pytest
from sklearn.metrics import roc_auc_score

from data_gen import generate_orders, generate_reviews


def test_the_default_files_never_change(run):
    assert run("generate --out data").status == 0
    found = {
        p.name: hashlib.sha256(p.read_bytes()).hexdigest()[:16] for p in Path("data").iterdir()
    }
    assert found == {"orders_clean.csv": "1f31f6eed2a98060", "reviews.csv": "18e8e5050fef75f1"}


def test_orders_have_the_stated_shares():
    rows, truth = generate_orders(3, 200_000)
    shares = {
        "PaymentMethod": {"CreditCard": 0.73, "CashOnDelivery": 0.20, "BankTransfer": 0.07},
        "ShippingMethod": {"Express": 0.16},
        "Warehouse": {"IST-1": 0.49, "ANK-1": 0.45, "IZM-1": 0.06},
        "IsCampaign": {True: 0.12},
        "HasBackorderItem": {True: 0.03},
    }
    for name, expected in shares.items():
        for value, share in expected.items():
            assert (rows[name] == value).mean() == pytest.approx(share, abs=0.01)
    assert rows.IsCancelled.mean() == pytest.approx(0.048, abs=0.002)
    assert rows.OrderTotal.median() == pytest.approx(440, abs=15)
    assert roc_auc_score(rows.IsCancelled, truth.CancelChance) == pytest.approx(0.69, abs=0.015)
    assert str(rows.OrderedAtUtc[rows.Warehouse == "IZM-1"].min()) >= "2026-03-01"


def test_what_follows_an_order_gives_its_outcome_away(orders):
    assert (orders.DeliveryDays.isna() == orders.IsCancelled).all()
    assert (orders.TrackingEventCount.isna() == orders.IsCancelled).all()
    assert ((orders.CancelledAtUtc > orders.OrderedAtUtc) == orders.IsCancelled).all()


def test_reviews_are_varied_and_a_few_are_mislabelled():
    rows, truth = generate_reviews(3)
    assert rows.Text.nunique() >= 0.8 * len(rows)
    assert (rows.Topic != truth.TrueTopic).mean() == pytest.approx(0.03, abs=0.008)
    assert (rows.Rating == 3).mean() == pytest.approx(0.1, abs=0.015)
    assert 0.1 < truth.IsMixed.mean() <= 0.2


@pytest.mark.parametrize("count", [1, 2, 7])
def test_any_size(count):
    assert len(generate_orders(0, count).rows) == len(generate_reviews(0, count).truth) == count
