"""The decision and its result for any other pair of flat costs, for the page to look up.

Only the ratio of the two costs matters, and the decision changes at a few hundred ratios at most.
"""

from typing import NamedTuple

import numpy as np

from bookstore_lab.decisions.backtest import Backtest
from bookstore_lab.decisions.calibrator import ROUND_LIMITS
from bookstore_lab.decisions.capacity import Queue
from bookstore_lab.decisions.choosing import Chooser
from bookstore_lab.decisions.costs import RowCosts

COMPARED = ("rule", "nobody", "everybody")  # The found rule would change with the costs.


class Scenario(NamedTuple):
    """What happens while false alarm / miss is at least `ratio`, and below the next scenario's."""

    ratio: float
    model: str
    threshold: float
    tp: int  # on the test rows
    fp: int
    # For each baseline, the saving's interval when the two costs add up to 1: (low, high) at this
    # scenario's ratio, then at the next one's. In between, it is close to a straight line in
    # false alarm / (false alarm + miss). Empty if there are no draws.
    intervals: dict[str, tuple[float, float, float, float]]


def scenarios(backtest: Backtest, final: Chooser) -> list[Scenario]:
    """`final` is the chooser whose model and threshold are reported."""
    choosers = [final, *(one.chooser for one in backtest.rounds)]
    limits = [chooser.ladder(model).limits for chooser in choosers for model in chooser.sweeps]
    starts = np.unique(np.concatenate([[0], ROUND_LIMITS, *limits]))
    starts = starts[np.isfinite(starts)]
    middles = np.r_[(starts[:-1] + starts[1:]) / 2, 2 * starts[-1]].tolist()
    chosen = {
        c: [c.choose(RowCosts(ratio, 1.0)) for ratio in middles] for c in dict.fromkeys(choosers)
    }
    caught, false_alarms = _tables(backtest, [chosen[one.chooser] for one in backtest.rounds])

    shares, intervals = np.r_[starts / (1 + starts), 1][:, None], {}
    for name in [name for name in COMPARED if name in backtest.baselines and backtest.draws]:
        flags, labels = backtest.baselines[name], backtest.test.labels
        more_caught = caught - backtest.totals.table(flags * labels)
        more_alarms = false_alarms - backtest.totals.table(flags * ~labels)
        ends = [
            backtest.totals.intervals((1 - share) * more_caught - share * more_alarms)[1:]
            for share in (shares[:-1], shares[1:])
        ]
        intervals[name] = np.vstack(ends).T.tolist()
    tp, fp = (t[:, : backtest.resampler.bundles].sum(axis=1) for t in (caught, false_alarms))
    return [
        Scenario(
            ratio,
            *chosen[final][n],
            int(tp[n]),
            int(fp[n]),
            {b: tuple(ends[n]) for b, ends in intervals.items()},
        )
        for n, ratio in enumerate(starts.tolist())
    ]


def _tables(backtest: Backtest, chosen: list[list[tuple[str, float]]]) -> list[np.ndarray]:
    """The positives and the negatives flagged in each scenario, as tables of totals."""
    test, capacity = backtest.test, backtest.goal.capacity
    line_ups = [tuple(model for model, _ in of_rounds) for of_rounds in zip(*chosen, strict=True)]
    width = backtest.totals.table(test.labels).shape[1]
    tables = [np.zeros((len(line_ups), width)) for _ in range(2)]
    for models in set(line_ups):
        lines = [n for n, line_up in enumerate(line_ups) if line_up == models]
        # Thresholds rise with the ratio, so each row is flagged in the first so many scenarios.
        reach = np.zeros(len(test), np.int64)
        for model, choices, (_, rows) in zip(models, chosen, backtest.rounds, strict=True):
            thresholds = np.maximum.accumulate([choices[n][1] for n in lines])
            reach[rows] = np.searchsorted(thresholds, test.scores[model][rows], "right")
        if capacity:
            priority = backtest.priority_by_score(list(models))
            reach *= Queue(
                np.ones(len(test), bool), priority, capacity, test.times, test.positions
            ).served()
        for table, of_class in zip(tables, (test.labels, ~test.labels), strict=True):
            by_reach = backtest.totals.table(of_class, reach, len(lines) + 1)
            table[lines] = by_reach[::-1].cumsum(axis=0)[::-1][1:]
    return tables
