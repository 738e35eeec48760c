import io

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from helpers import COSTS

import bookstore_lab as lab
from bookstore_lab.render.tables import write_csv

RNG = np.random.default_rng(0)
RISK = RNG.beta(1, 5, 400)
LABELS = RNG.random(400) < RISK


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
def test_odd_results_can_still_be_shown(scores, options):
    result = lab.evaluate(LABELS, scores, **options)
    assert max(map(len, repr(result).splitlines())) <= 80
    assert "e+308" not in repr(result)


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


def test_the_verdict_is_against_the_cheapest_baseline():
    dear = lab.cancel(false_alarm_cost=10)
    assert dear.baselines["rule"].cost > dear.decision.counts.cost >= dear.baselines["nobody"].cost
    first, *_ = lab.to_dict(dear)["verdict"].split(".")
    assert "flagging nobody" in first and "beats" not in first


def test_a_signed_amount_is_left_alone_but_not_one_that_reads_as_a_cell():
    write_csv(pa.table({"a": ["-$5.00", "-5 TL", "-EUR1", "+TL"]}), file := io.BytesIO())
    assert file.getvalue().decode().splitlines()[1:] == ["-$5.00", "-5 TL", "'-EUR1", "'+TL"]
