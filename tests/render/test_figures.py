import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn.naive_bayes import GaussianNB

import bookstore_lab as lab
from bookstore_lab.render import figures

RNG = np.random.default_rng(0)
RISK = RNG.beta(1, 5, 400)
LABELS = RNG.random(400) < RISK
VALUE = RNG.lognormal(4, 1, 400)
COSTS = {"false_alarm_cost": 3, "miss_cost": 40}


def new_axes():
    return Figure().subplots()


def words_in(figure):
    return [text.get_text() for ax in figure.axes for text in ax.texts]


def drawn(result):
    """The short names of the figures of a result, each of which must give a picture."""
    files = figures.figure_files(result)
    assert set(files) <= set(figures.figure_names(result))
    for write in files.values():
        write(picture := io.BytesIO())
        assert picture.getvalue().startswith(b"\x89PNG")
    return {name.removeprefix("07-").removesuffix(".png") for name in files}


@pytest.mark.slow
def test_out_writes_the_same_bytes_each_time_and_uses_the_given_threshold(run):
    for folder in "ab":
        assert "logistic at 0.055" in run(f"cancel --threshold 0.055 --out {folder}").out
    first, second = ({path.name: path.read_bytes() for path in Path(f).iterdir()} for f in "ab")
    assert first == second
    assert {"07-confusion-threshold.png", "07-scores.png", "07-roc-pr.png"} <= first.keys()
    thresholds = pd.read_csv("a/cancel-sweep.csv").Threshold.tolist()
    assert {0.055, *(step / 100 for step in range(101))} <= set(thresholds)


USUAL = {"confusion-threshold", "scores", "roc-pr", "calibration"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("labels", "scores", "options", "expected"),
    [
        (LABELS, RISK, {}, USUAL),
        (LABELS, RISK, {"min_precision": 0.2}, USUAL | {"precision"}),
        (LABELS, RISK**6, {"capacity": 0.1}, USUAL | {"gain"}),
        (LABELS, RISK, {"value": VALUE, "action_cost": 1e6}, USUAL | {"gain"}),
        (LABELS, RISK * 9 - 2, {**COSTS, "currency": r"$\x$"}, USUAL - {"calibration"}),
        (LABELS, np.full(400, 0.3), {"false_alarm_cost": 1e6, "miss_cost": 1}, USUAL),
        (LABELS, np.full(400, 7.0), {}, USUAL - {"calibration", "scores"}),
        (LABELS, {"$a_": RISK, "_b": 1 - RISK, "c": LABELS * 1.0}, COSTS, USUAL),
        (LABELS & False, RISK, {"threshold": 0.2}, {"scores", "calibration"}),
        (LABELS, None, {"predicted": RISK > 0.2}, set()),
    ],
)
def test_odd_scores_get_the_figures_that_make_sense(labels, scores, options, expected):
    assert drawn(lab.evaluate(labels, scores, **options)) == expected


@pytest.mark.slow
def test_own_columns_and_own_models_get_their_figures(orders):
    own = lab.cancel(orders, value="OrderTotal", action_cost=15, capacity="2/day", draws=0)
    assert (len(own.models), drawn(own)) == (3, USUAL | {"gain"})
    assert drawn(lab.cancel(orders, models={"bayes": GaussianNB()}, draws=0)) == USUAL


def test_plots_take_and_return_axes_and_draw_the_result(cancelled):
    axes = Figure().subplots(1, 3)
    assert lab.plot_cost(cancelled, axes[0]) is axes[0]
    assert dict(axes[0].lines[0].get_xydata())[0.1] == dict(cancelled.choice.sweep)[0.1].cost
    x, y = lab.plot_roc(cancelled, axes[1]).lines[1].get_xydata().T
    assert -np.trapezoid(y, x) == pytest.approx(cancelled.models["logistic"].roc_auc, abs=0.002)
    counts = [text.get_text() for text in lab.plot_calibration(cancelled, axes[2], "trees").texts]
    assert counts == [f"{band.rows:,}" for band in cancelled.models["trees"].calibration]


def test_the_threshold_chart_reaches_the_half_that_its_title_names(cancelled):
    figure = figures.threshold_chart(cancelled)
    assert "at 0.5" in figure.texts[0].get_text()
    assert all(ax.get_xlim()[1] >= 0.5 for ax in figure.axes[:2])
    counts, cells = cancelled.decision.counts, [text.get_text() for text in figure.axes[2].texts]
    named = {name[:2]: count for count, name in zip(cells[::2], cells[1::2], strict=True)}
    assert named == {
        name: f"{getattr(counts, name.lower()):,}" for name in ("TP", "FN", "FP", "TN")
    }


def test_a_precision_curve_that_leaves_the_scale_says_so():
    labels = np.arange(4000) % 20 == 19
    labels[0] = True  # The riskiest row is positive, so the curve starts at 100%.
    ax = lab.plot_precision_recall(lab.evaluate(labels, np.linspace(1, 0, 4000)), new_axes())
    assert ax.get_ylim()[1] < 0.5
    assert any("score reaches 100%" in text for text in words_in(ax.figure))


def test_the_scores_by_class_are_each_class_s_histogram():
    ax = lab.plot_scores(lab.evaluate(LABELS, RISK, threshold=0.25), new_axes())
    for stairs, scores, sign in zip(
        ax.patches, (RISK[LABELS], RISK[~LABELS]), (1, -1), strict=False
    ):
        shares, edges, _ = stairs.get_data()
        assert sign * shares == pytest.approx(np.histogram(scores, edges)[0] / len(scores))
    assert list(ax.lines[-1].get_xdata()) == [0.25, 0.25]


def test_a_rule_is_a_point_at_what_it_gained():
    rule = VALUE > 60
    result = lab.evaluate(LABELS, RISK, value=VALUE, action_cost=5, rule=rule, draws=0)
    points = {
        line.get_label(): line.get_xydata() for line in lab.plot_gain(result, new_axes()).lines
    }
    assert points["rule"][0] == pytest.approx([rule.sum(), (LABELS * VALUE - 5)[rule].sum()])


@pytest.mark.parametrize("plot", [lab.plot_gain, lab.plot_scores, lab.plot_sigmoid, lab.plot_roc])
def test_a_plot_with_nothing_to_draw_says_what_it_needs(plot):
    with pytest.raises(lab.InputError, match="Give"):
        plot(lab.evaluate(LABELS, predicted=RISK > 0.2), new_axes())
