import io
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from helpers import COSTS
from matplotlib.figure import Figure

import bookstore_lab as lab
from bookstore_lab.render.figures import figure_files
from bookstore_lab.render.tables import write_csv

RNG = np.random.default_rng(0)
RISK = RNG.beta(1, 5, 400)
LABELS = RNG.random(400) < RISK


def test_out_writes_the_same_bytes_each_time_and_uses_the_given_threshold(run):
    for folder in "ab":
        assert "logistic at 0.055" in run(f"cancel --threshold 0.055 --out {folder}").out
    first, second = ({path.name: path.read_bytes() for path in Path(f).iterdir()} for f in "ab")
    assert first == second
    assert {"07-confusion-threshold.png", "07-roc-pr.png", "07-calibration.png"} <= first.keys()
    thresholds = pd.read_csv("a/cancel-sweep.csv").Threshold.tolist()
    assert {0.055, *(step / 100 for step in range(101))} <= set(thresholds)


@pytest.mark.parametrize(
    ("scores", "options"),
    [
        (RISK, {}),
        (RISK**6, {"capacity": 0.1}),
        (RISK * 9 - 2, {"false_alarm_cost": 1, "miss_cost": 1e6, "currency": r"$\x$"}),
        (np.full(400, 0.3), {"false_alarm_cost": 1e6, "miss_cost": 1}),
        ({"$a_": RISK, "_b": 1 - RISK, "c": LABELS * 1.0}, COSTS),
    ],
)
def test_odd_results_can_still_be_shown(scores, options, tmp_path):
    result = lab.evaluate(LABELS, scores, **options)
    for write in figure_files(result).values():
        write(picture := io.BytesIO())
        assert picture.getvalue().startswith(b"\x89PNG")
    assert max(map(len, repr(result).splitlines())) <= 80
    assert "e+308" not in repr(result)


def test_plots_take_and_return_axes_and_draw_the_result(cancelled):
    axes = Figure().subplots(1, 3)
    assert lab.plot_cost(cancelled, axes[0]) is axes[0]
    drawn = dict(axes[0].lines[0].get_xydata())
    assert drawn[0.1] == dict(cancelled.choice.sweep)[0.1].cost
    x, y = lab.plot_roc(cancelled, axes[1]).lines[1].get_xydata().T
    assert -np.trapezoid(y, x) == pytest.approx(cancelled.models["logistic"].roc_auc, abs=0.002)
    counts = [text.get_text() for text in lab.plot_calibration(cancelled, axes[2], "trees").texts]
    assert counts == [f"{band.rows:,}" for band in cancelled.models["trees"].calibration]


def test_markup_stays_text_in_the_terminal_and_the_notebook():
    names = ["[bold]a[/bold]", "<script>b", "\x1b[31mc"]
    result = lab.evaluate(names, predicted=names[::-1])
    assert "[bold]a[/bold]" in repr(result)
    assert "\x1b" not in repr(result)
    assert "&lt;script&gt;b" in result._repr_html_()
    assert "<script>" not in result._repr_html_()


def test_the_page_holds_no_rows_and_stays_small(tmp_path):
    scores = RNG.random(300_000)
    who = pd.Series(RNG.integers(0, 9999, len(scores))).astype(str).radd("customer-")
    lab.to_html(
        lab.evaluate(RNG.random(len(scores)) < scores, scores, customer=who, **COSTS),
        tmp_path / "p",
    )
    assert (tmp_path / "p").stat().st_size < 150_000
    assert "customer-" not in (tmp_path / "p").read_text()


def test_the_verdict_is_against_the_cheapest_baseline_that_could_be_used():
    dear = lab.cancel(false_alarm_cost=10)
    assert dear.baselines["rule"].cost > dear.decision.counts.cost >= dear.baselines["nobody"].cost
    first, *_ = lab.to_dict(dear)["verdict"].split(".")
    assert "flagging nobody" in first and "beats" not in first

    limited = lab.to_dict(lab.cancel(capacity=0.01, false_alarm_cost=0.1))["verdict"]
    assert "flagging nobody" in limited and "past the capacity" in limited
    assert "everybody" not in limited


def test_a_signed_amount_is_left_alone_but_not_one_that_reads_as_a_cell():
    write_csv(pa.table({"a": ["-$5.00", "-5 TL", "-EUR1", "+TL"]}), file := io.BytesIO())
    assert file.getvalue().decode().splitlines()[1:] == ["-$5.00", "-5 TL", "'-EUR1", "'+TL"]
