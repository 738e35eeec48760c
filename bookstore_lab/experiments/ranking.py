"""Judging scores without a threshold, with intervals. `cancel` and `evaluate` both come here."""

from itertools import combinations

import numpy as np

from bookstore_lab import progress
from bookstore_lab.data.rows import Rows
from bookstore_lab.decisions.backtest import Backtest
from bookstore_lab.errors import quoted
from bookstore_lab.metrics.bootstrap import FEW_CUSTOMERS, Range, Resampler
from bookstore_lab.metrics.calibration import calibration, suitable_edges
from bookstore_lab.metrics.scores import RANKING_METRICS, TITLES, all_metrics
from bookstore_lab.metrics.sweep import Sweep
from bookstore_lab.metrics.thresholds import LANDMARKS
from bookstore_lab.options.presets import CALIBRATION_BANDS
from bookstore_lab.results.base import SplitSize
from bookstore_lab.results.binary import BinaryResult, Difference, ModelReport, Point, Setup

WRONG_WAY_ROUND = 0.4  # A ROC-AUC below this is more than bad luck.
HISTOGRAM_BANDS = 40


def judge_scores(
    ranked: Rows,
    backtest: Backtest,
    setup: Setup,
    splits: dict[str, SplitSize],
    warnings: list[str],
) -> BinaryResult:
    """Ranking and calibration on `ranked`, and the baselines on the backtest's rows."""
    progress.report("Resampling customers")
    resampler = (
        backtest.resampler if ranked is backtest.test else Resampler(ranked.groups, setup.draws)
    )
    models, drawn = {}, {}
    for name, scores in ranked.scores.items():
        sweep = Sweep.of(ranked.labels, scores)
        ranks = setup.draws and sweep.has_both_classes and not setup.labels_only
        drawn[name] = resampler.ranking(ranked.labels, scores, sweep) if ranks else {}
        models[name] = _report(sweep, drawn[name], ranked, scores, backtest, setup)
        warnings = warnings + _score_warnings(name, sweep, models[name], setup)
    left_out = max(int(np.isnan(values.get("roc_auc", [])).sum()) for values in drawn.values())
    costs = backtest.costs
    return BinaryResult(
        setup,
        splits,
        models,
        _differences(models, drawn),
        left_out,
        {name: backtest.counts(flags) for name, flags in backtest.baselines.items()},
        costs if costs and costs.is_flat else None,
        tuple(warnings + _draw_warnings(left_out, backtest.resampler.customers, setup)),
    )


def _report(
    sweep: Sweep,
    drawn: dict[str, np.ndarray],
    rows: Rows,
    scores: np.ndarray,
    backtest: Backtest,
    setup: Setup,
) -> ModelReport:
    at_half = backtest.counts(scores >= 0.5, rows)
    if setup.labels_only:  # Labels alone have no ranking and no probability.
        return ModelReport(dict.fromkeys(TITLES), {}, at_half, None, ())
    metrics, bands = all_metrics(sweep), None
    if sweep.holds_probabilities:
        bands = calibration(
            sweep, CALIBRATION_BANDS if setup.post_models else suitable_edges(sweep)
        )
    landmarks = sweep.landmarks(3 * LANDMARKS).tolist() if sweep.has_both_classes else []
    lowest = 0 if sweep.holds_probabilities else sweep.lowest
    return ModelReport(
        metrics,
        {name: Range.of(metrics[name] or 0.0, values) for name, values in drawn.items()},
        at_half,
        bands,
        tuple(Point(at, sweep.counts_at(at)) for at in landmarks),
        calibration(sweep, np.linspace(lowest, sweep.highest, HISTOGRAM_BANDS + 1).tolist()),
    )


def _differences(
    models: dict[str, ModelReport], drawn: dict[str, dict[str, np.ndarray]]
) -> tuple[Difference, ...]:
    differences = []
    for first, second in combinations(models, 2):
        for metric in RANKING_METRICS if drawn[first] else ():
            gap = models[first].intervals[metric].value - models[second].intervals[metric].value
            gaps = drawn[first][metric] - drawn[second][metric]
            differences.append(Difference(first, second, metric, Range.of(gap, gaps)))
    return tuple(differences)


def _score_warnings(name: str, sweep: Sweep, report: ModelReport, setup: Setup) -> list[str]:
    warnings = []
    if not sweep.holds_probabilities:
        warnings.append(
            f"The scores of {quoted(name)} run from {sweep.lowest:.3g} to {sweep.highest:.3g}, so "
            "they are not probabilities: log-loss, Brier and calibration are undefined."
        )
    if report.roc_auc is not None and report.roc_auc < WRONG_WAY_ROUND:
        cause = (
            "What it learnt does not hold in the test rows."
            if setup.features
            else "It may be the wrong way round. If a lower score means a higher risk, give "
            "--lower-is-riskier; otherwise check --positive."
        )
        warnings.append(
            f"{quoted(name)} has a ROC-AUC of {report.roc_auc:.3f}, well under 0.5. {cause}"
        )
    return warnings


def _draw_warnings(left_out: int, customers: int, setup: Setup) -> list[str]:
    warnings = []
    if left_out:
        warnings.append(
            f"{left_out:,} of {setup.draws:,} bootstrap draws held only one class, and are "
            "left out of the ranking intervals."
        )
    if setup.draws and customers < FEW_CUSTOMERS:
        warnings.append(
            f"Intervals drawn from so few {setup.resampled} ({customers}) tend to be too narrow."
        )
    return warnings
