import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import bookstore_lab as lab
from bookstore_lab.decisions.routing import STANDARD_ERRORS, judge_routing, precision_threshold
from bookstore_lab.metrics.bootstrap import Resampler
from data_gen import generate_reviews


def world(rng, rows, copies=1):
    """Scores that are true probabilities. Each row stands `copies` times."""
    scores = rng.beta(3, 0.4, rows // copies)
    right = rng.random(len(scores)) < scores
    return [np.repeat(values, copies) for values in (right, scores, np.arange(len(scores)))]


@pytest.mark.parametrize("seed", range(4))
def test_the_threshold_is_the_one_that_a_slow_loop_finds(seed):
    rng = np.random.default_rng(seed)
    right, scores, _ = world(rng, 400)
    scores, groups = scores.round(2), rng.integers(0, 150, 400)

    def is_safe(threshold):
        surplus = (right - 0.93)[scores >= threshold]
        by_group = np.bincount(groups[scores >= threshold], surplus)
        inflation = max(1, (by_group**2).sum() / (surplus**2).sum())
        variance = len(surplus) * 0.93 * 0.07 * inflation * (1 + 400 / 800)
        return surplus.sum() > STANDARD_ERRORS * variance**0.5

    assert precision_threshold(right, scores, groups, 0.93, 800) == min(filter(is_safe, scores))


@pytest.mark.slow
@pytest.mark.parametrize(("test_rows", "copies"), [(3000, 1), (750, 1), (3000, 5)])
def test_the_promise_holds_nine_times_in_ten(test_rows, copies):
    rng, precisions = np.random.default_rng(0), []
    for _ in range(400):
        threshold = precision_threshold(*world(rng, 3000, copies), 0.95, test_rows)
        right, scores, _ = world(rng, test_rows, copies)
        precisions.append(right[scores >= threshold].mean())
    assert 0.9 <= np.mean(np.array(precisions) >= 0.95) < 0.99


def test_few_rows_or_one_group_promise_nothing():
    right, scores = np.ones(500, bool), np.linspace(0.5, 1, 500)
    assert precision_threshold(right, scores, np.arange(500), 0.98) == 0.5
    assert precision_threshold(right[:30], scores[:30], np.arange(30), 0.98) is None
    assert precision_threshold(right, scores, np.zeros(500, int), 0.98) is None
    assert precision_threshold(~right, scores, np.arange(500), 0.1) is None


def test_the_share_and_the_precision_by_hand():
    right, scores = np.array([True, False, True, True, False]), np.array([0.9, 0.8, 0.7, 0.6, 0.5])
    resampler = Resampler(np.arange(5), 200)
    found = judge_routing(right, scores, 0.7, 0.6, resampler)
    assert (found.share.value, found.precision.value) == (3 / 5, 2 / 3)
    assert found.curve[:2] == ((0.5, 1, 3 / 5), (0.6, 4 / 5, 3 / 4))
    nothing = judge_routing(right, scores, None, 0.6, resampler)
    assert (nothing.share.value, nothing.precision) == (0, None)


@pytest.fixture(scope="module")
def parted():
    rows = generate_reviews(3, 1200).rows.astype({"Topic": str})
    return rows.assign(part=np.where(rows.index < 300, "test", "train"))


@pytest.fixture(scope="module")
def routed(parted):
    return lab.topics(parted, split="part", min_precision=0.92)


def test_predict_repeats_the_reported_routing(parted, routed, tmp_path):
    lab.save(routed, tmp_path / "m")
    test = parted[parted.part == "test"]
    found = lab.to_frame(lab.predict(tmp_path / "m", test))
    answered, reported = found[~found.needs_review], lab.to_dict(routed)["routing"]
    assert found.needs_review.equals(found.probability < reported["threshold"])
    assert 0.3 < len(answered) / 300 == reported["share"]["value"] < 1
    assert (answered.predicted == answered.Topic).mean() == reported["precision"]["value"]
    pipeline = routed.estimators["topics"]
    second = pipeline.classes_[pipeline.predict_proba(test.Text).argsort(axis=1)[:, -2]]
    assert found.runner_up.tolist() == second.tolist()


def test_the_threshold_never_sees_the_test_rows(parted, routed):
    spoilt = parted.assign(Topic=parted.Topic.where(parted.part == "train", "Price"))
    result = lab.topics(spoilt, split="part", min_precision=0.92)
    assert result.routing.threshold == routed.routing.threshold
    assert "missed" in repr(result)


def test_a_promise_that_cannot_be_made_is_said_plainly(reviews):
    result = lab.topics(reviews, min_precision="99.9%")
    assert "No threshold can promise that 99.9%" in repr(result)
    assert lab.to_frame(lab.predict(result, reviews)).needs_review.all()


def test_the_figure_marks_the_chosen_point(routed):
    curve, _, point, *_ = lab.plot_routing(routed, Figure().subplots()).lines
    chosen = [routed.routing.share.value, routed.routing.precision.value]
    assert point.get_xydata().tolist() == [chosen] and chosen in curve.get_xydata().tolist()


@pytest.fixture
def confidences():
    right, scores, ids = world(np.random.default_rng(0), 4000)
    labels = np.array(list("abc"))[ids % 3]
    return pd.DataFrame({"y": labels, "guess": np.where(right, labels, "d"), "sure": scores})


def test_evaluate_chooses_on_validation_rows_and_judges_the_test_rows(confidences):
    rows = confidences.assign(part=np.repeat(["train", "validation", "test", "test"], 1000))
    options = {"label": "y", "predicted": "guess", "score": "sure", "split": "part"}
    found = lab.evaluate(rows, min_precision=0.95, **options).routing
    answered = rows[(rows.part == "test") & (rows.sure >= found.threshold)]
    assert found.share.value == len(answered) / 2000
    assert found.precision.value == (answered.y == answered.guess).mean()
    spoilt = rows.assign(guess=rows.guess.where(rows.part == "validation", "a"))
    assert lab.evaluate(spoilt, min_precision=0.95, **options).routing.threshold == found.threshold


def test_evaluate_without_a_split_judges_every_row_whatever_its_id(confidences):
    options = {"label": "y", "predicted": "guess", "score": "sure", "min_precision": 0.95}
    first, renamed = (
        lab.evaluate(confidences.assign(id=ids), customer="id", **options)
        for ids in (np.arange(4000) + 10, np.arange(4000)[::-1] * 7 + 10)
    )
    assert first.confusion.rows == 4000 and first.routing.precision.value > 0.95
    assert first.routing.share.value == renamed.routing.share.value > 0.6


def test_labels_alone_cannot_be_routed(confidences):
    with pytest.raises(lab.InputError, match="how sure"):
        lab.evaluate(confidences, label="y", predicted="guess", min_precision=0.9)
