"""Judging scores and a decision, with intervals. `cancel` and `evaluate` both end here."""

from itertools import combinations

import numpy as np

from bookstore_lab import progress
from bookstore_lab.data.scores import Scored
from bookstore_lab.data.splits import PARTS
from bookstore_lab.errors import quoted
from bookstore_lab.metrics.bootstrap import FEW_CUSTOMERS, Range, Resampler
from bookstore_lab.metrics.calibration import calibration, suitable_edges
from bookstore_lab.metrics.counts import Counts
from bookstore_lab.metrics.scores import RANKING_METRICS, TITLES, all_metrics
from bookstore_lab.metrics.sweep import Sweep
from bookstore_lab.metrics.thresholds import LANDMARKS
from bookstore_lab.results import (
    BinaryResult,
    Choice,
    Decision,
    Difference,
    ModelReport,
    Point,
    SplitSize,
)
from bookstore_lab.settings import Settings

WRONG_WAY_ROUND = 0.4  # a ROC-AUC below this is more than bad luck


def judge(
    ranked: Scored,
    test: Scored,
    choice: Choice | None,
    settings: Settings,
    splits: dict[str, SplitSize],
    warnings: list[str],
) -> BinaryResult:
    """Ranking and calibration on `ranked`; the decision and its baselines on `test`."""
    progress.report("Resampling customers")
    resampler = Resampler(ranked.customers, settings.draws)
    models, drawn = {}, {}
    for name, scores in ranked.scores.items():
        sweep = Sweep.of(ranked.labels, scores)
        ranks = settings.draws and not settings.predicted
        drawn[name] = resampler.ranking(ranked.labels, scores, sweep) if ranks else {}
        models[name] = _report(sweep, drawn[name], settings)
        warnings = warnings + _score_warnings(name, sweep, models[name])
    one_class = [np.isnan(values["roc_auc"]) for values in drawn.values() if values]
    left_out = int(one_class[0].sum()) if one_class else 0

    flags = {"nobody": np.zeros_like(test.labels), "everybody": np.ones_like(test.labels)}
    flags |= {} if test.rule is None else {"rule": test.rule}
    baselines = {name: Counts.of(test.labels, flag, settings.costs) for name, flag in flags.items()}
    if test is not ranked:
        resampler = Resampler(test.customers, settings.draws)
    model, threshold = (choice.model, choice.threshold) if choice else (settings.predicted, None)
    decision, savings = None, {}
    if model and (threshold is not None or (settings.predicted and settings.costs)):
        flagged = test.scores[model] >= (1 if threshold is None else threshold)
        counts = Counts.of(test.labels, flagged, settings.costs)
        decision = Decision(model, threshold, counts, resampler.customers)
        savings = _savings(test, flagged, flags, resampler, settings)

    warnings = warnings + _draw_warnings(left_out, resampler.customers, settings)
    return BinaryResult(
        settings,
        splits,
        models,
        _differences(models, drawn),
        choice,
        decision,
        baselines,
        savings,
        left_out,
        tuple(warnings),
    )


def split_sizes(parts: np.ndarray, labels: np.ndarray | None = None) -> dict[str, SplitSize]:
    rows = np.bincount(parts, minlength=len(PARTS)).tolist()
    return {
        name: SplitSize(rows[part], None if labels is None else int(labels[parts == part].sum()))
        for part, name in enumerate(PARTS)
        if rows[part]
    }


def _report(sweep: Sweep, drawn: dict[str, np.ndarray], settings: Settings) -> ModelReport:
    at_half = sweep.counts_at(0.5, settings.costs)
    if settings.predicted:  # labels alone have no ranking and no probability
        return ModelReport(dict.fromkeys(TITLES), {}, at_half, None, ())
    metrics = all_metrics(sweep)
    bands = None
    if sweep.holds_probabilities:
        bands = calibration(sweep, settings.bands or suitable_edges(sweep))
    return ModelReport(
        metrics,
        {name: Range.of(metrics[name] or 0.0, values) for name, values in drawn.items()},
        at_half,
        bands,
        tuple(Point(at, sweep.counts_at(at)) for at in sweep.landmarks(3 * LANDMARKS).tolist()),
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


def _savings(
    test: Scored,
    flagged: np.ndarray,
    baselines: dict[str, np.ndarray],
    resampler: Resampler,
    settings: Settings,
) -> dict[str, Range]:
    if (costs := settings.costs) is None:
        return {}

    def bill(flags: np.ndarray) -> np.ndarray:
        """As observed, then in each draw."""
        counts = Counts.of(test.labels, flags)
        _tn, fn, fp, _tp = resampler.tally(2 * flags + test.labels, kinds=4)
        return costs.of(np.r_[counts.fp, fp], np.r_[counts.fn, fn])

    ours = bill(flagged)
    saved = {name: bill(flags) - ours for name, flags in baselines.items()}
    return {name: Range.of(values[0], values[1:]) for name, values in saved.items()}


def _score_warnings(name: str, sweep: Sweep, report: ModelReport) -> list[str]:
    warnings = []
    if not sweep.holds_probabilities:
        warnings.append(
            f"The scores of {quoted(name)} run from {sweep.lowest:.3g} to {sweep.highest:.3g}, so "
            "they are not probabilities: log-loss, Brier and calibration are undefined."
        )
    if report.roc_auc is not None and report.roc_auc < WRONG_WAY_ROUND:
        warnings.append(
            f"{quoted(name)} has a ROC-AUC of {report.roc_auc:.3f}, well under 0.5. The score or "
            "the positive value (--positive) may be the wrong way round."
        )
    return warnings


def _draw_warnings(left_out: int, customers: int, settings: Settings) -> list[str]:
    warnings = []
    if left_out:
        warnings.append(
            f"{left_out:,} of {settings.draws:,} bootstrap draws held only one class, and are "
            "left out of the ranking intervals."
        )
    if settings.draws and customers < FEW_CUSTOMERS:
        units = "customers" if settings.customer else "rows"
        warnings.append(f"Intervals drawn from so few {units} ({customers}) tend to be too narrow.")
    return warnings
