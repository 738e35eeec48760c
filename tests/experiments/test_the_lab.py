"""The default seed against the post."""

import numpy as np
from pytest import approx

import bookstore_lab as lab


def test_the_orders_come_close_to_the_post(cancelled):
    found = lab.to_dict(cancelled)
    rows = [part["rows"] for part in found["splits"].values()]
    assert sum(rows) == 24_180
    assert rows == approx([14_397, 5_096, 4_687], rel=0.05)
    assert 0.042 <= sum(part["positives"] for part in found["splits"].values()) / 24_180 <= 0.048

    logistic, trees, decision = (
        found["models"]["logistic"],
        found["models"]["trees"],
        found["decision"],
    )
    assert logistic["at_half"]["tp"] == logistic["at_half"]["fp"] == 0
    assert logistic["at_half"]["accuracy"] == approx(0.958, abs=0.004)
    assert (logistic["roc_auc"], logistic["pr_auc"]) == approx((0.724, 0.110), abs=0.02)
    assert trees["roc_auc"] == approx(0.643, abs=0.03)
    assert decision["model"] == "logistic"
    assert 0.05 <= decision["threshold"] <= 0.07
    assert decision["cost"] / found["baselines"]["nobody"]["cost"] == approx(0.774, abs=0.04)
    assert 1 <= found["baselines"]["rule"]["cost"] - decision["cost"] <= 250
    honest, bold = logistic["calibration"][-1], trees["calibration"][-1]
    assert honest["predicted"] == approx(honest["actual"], abs=0.07)
    assert bold["predicted"] >= 1.5 * bold["actual"]
    assert found["savings"]["rule"]["low"] < 0 < found["savings"]["nobody"]["low"]
    assert found["warnings"] == []


def test_the_reviews_come_close_to_the_post(classified):
    found = lab.to_dict(classified)
    assert found["splits"]["train"]["rows"] + found["splits"]["test"]["rows"] == 5_070
    assert found["baseline_accuracy"] == approx(0.348, abs=0.025)
    assert found["micro_accuracy"] == approx(0.947, abs=0.012)
    assert found["macro_accuracy"] == approx(0.935, abs=0.015)
    assert found["log_loss"] == approx(0.233, abs=0.04)
    table = np.array(found["confusion"])
    assert found["classes"][np.argmin(table.diagonal() / table.sum(axis=1))] == "PrintQuality"
    assert sum(found["mistake_causes"].values()) == table.sum() - table.trace()
    assert (len(found["mistakes"]), found["warnings"]) == (5, [])
