"""The default seed against the post, and the experiments built on many seeds."""

import numpy as np
import pytest
from pytest import approx

import bookstore_lab as lab
from bookstore_lab.teaching.pick_seed import tells_the_story
from bookstore_lab.teaching.pitfalls import run_pitfall
from bookstore_lab.teaching.seeds import fresh_seeds
from bookstore_lab.settings import DEFAULT_SEED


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


def test_the_search_accepts_the_default_seed_and_not_its_neighbours():
    seeds = range(DEFAULT_SEED - 10, DEFAULT_SEED + 1)
    assert [seed for seed in seeds if tells_the_story(seed)] == [DEFAULT_SEED]


def test_replicate_sums_up_its_seeds(run):
    found = run("replicate --seeds 3 --jobs 1 --json --out figures").json
    areas = [lab.cancel(seed=seed, draws=0).models["logistic"].roc_auc for seed in fresh_seeds(3)]
    (figure,) = [f for f in found["figures"] if f["name"] == "logistic ROC-AUC"]
    assert (figure["post"], figure["median"]) == (0.724, np.median(areas))
    assert figure["post_percentile"] == approx(100 * np.mean(np.array(areas) < 0.724))
    assert (found["seeds"], len(found["figures"]), len(found["claims"])) == (3, 20, 7)


@pytest.mark.parametrize(
    ("name", "shows_damage"),
    [
        ("accuracy", lambda nobody, model: nobody[1] > model[1] and nobody[3] > model[3]),
        ("test-tuning", lambda honest, tuned: tuned[1] < honest[1]),
        ("calibration", lambda _, trees: trees[2] > 1.5 * trees[3]),
        ("same-seed", lambda two, one: one[2] < two[2] / 3),
        ("label-errors", lambda labels, _, own: labels[1] > 3 * own[1]),
        ("leakage", lambda honest, tested, live: tested[3] < honest[3] < live[3]),
    ],
)
def test_each_pitfall_does_its_damage(name, shows_damage):
    assert shows_damage(*run_pitfall(name, seeds=2, jobs=1).rows)
