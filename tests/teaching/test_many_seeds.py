"""The search for the default seed, the replication and the pitfalls."""

from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import bookstore_lab as lab
from bookstore_lab.options import DEFAULT_SEED
from bookstore_lab.teaching.pick_seed import tells_the_story
from bookstore_lab.teaching.pitfalls import run_pitfall
from bookstore_lab.teaching.seeds import fresh_seeds


@pytest.mark.slow
def test_the_search_accepts_the_default_seed_and_not_its_neighbours():
    seeds = range(DEFAULT_SEED - 10, DEFAULT_SEED + 1)
    assert [seed for seed in seeds if tells_the_story(seed)] == [DEFAULT_SEED]


@pytest.mark.slow
def test_replicate_sums_up_its_seeds(run):
    found = run("replicate --seeds 3 --jobs 1 --json --out figures").json
    areas = [lab.cancel(seed=seed, draws=0).models["logistic"].roc_auc for seed in fresh_seeds(3)]
    (figure,) = [f for f in found["figures"] if f["name"] == "logistic ROC-AUC"]
    assert (figure["post"], figure["median"]) == (0.724, np.median(areas))
    assert figure["post_percentile"] == approx(100 * np.mean(np.array(areas) < 0.724))
    assert (found["seeds"], len(found["figures"]), len(found["claims"])) == (3, 20, 7)
    assert Path("figures/07-replicate.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.slow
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
