"""Choosing the model and its threshold. This module is given the validation rows and no others."""

import numpy as np

from bookstore_lab.data.scores import Scored
from bookstore_lab.metrics.bootstrap import Resampler, standard_error
from bookstore_lab.metrics.calibration import Z_95
from bookstore_lab.metrics.counts import Counts
from bookstore_lab.metrics.scores import roc_auc
from bookstore_lab.metrics.sweep import Sweep
from bookstore_lab.metrics.thresholds import choose_threshold, extremes, most_flagged, worth_showing
from bookstore_lab.results import Choice, Point
from bookstore_lab.settings import Costs, Settings


def choose(validation: Scored, settings: Settings, probabilities: dict[str, bool]) -> Choice:
    """`probabilities` says which models' scores lie between 0 and 1."""
    sweeps = {name: Sweep.of(validation.labels, s) for name, s in validation.scores.items()}
    thresholds = {
        name: _threshold(sweep, settings, probabilities[name]) for name, sweep in sweeps.items()
    }
    model, reason = _better_model(validation, sweeps, thresholds, settings)

    sweep, threshold, costs = sweeps[model], thresholds[model], settings.costs
    shown = np.union1d(
        worth_showing(sweep, settings.capacity, settings.step),
        [*extremes(probabilities[model]), *([] if threshold is None else [threshold])],
    )
    near_best = None
    if costs and threshold is not None and settings.threshold is None and settings.draws:
        allowed = shown[sum(sweep.flagged_at(shown)) <= most_flagged(sweep.rows, settings.capacity)]
        near_best = _near_best(validation, model, allowed, threshold, costs, settings.draws)
    return Choice(
        model,
        reason if len(sweeps) > 1 else None,
        threshold,
        tuple(Point(at, sweep.counts_at(at, costs)) for at in shown.tolist()),
        near_best,
        None if validation.rule is None else Counts.of(validation.labels, validation.rule, costs),
    )


def _threshold(sweep: Sweep, settings: Settings, probabilities: bool) -> float | None:
    if settings.threshold is not None or not settings.asks_for_decision:
        return settings.threshold
    ends = extremes(probabilities)
    return choose_threshold(sweep, ends, settings.costs, settings.capacity, settings.step)


def _better_model(
    rows: Scored, sweeps: dict[str, Sweep], thresholds: dict[str, float | None], settings: Settings
) -> tuple[str, str]:
    """The best ranking wins, unless a rival is cheaper by more than noise.

    Cost is what matters, but at one threshold it rests on few rows; ROC-AUC rests on all.
    """
    best, *rivals = sorted(sweeps, key=lambda name: -roc_auc(sweeps[name].curve))
    reason = "roc_auc"
    # With a capacity alone, the better model is the one that misses fewer.
    costs = settings.costs or (Costs(0, 1) if settings.capacity else None)
    if costs is None:
        return best, reason
    for rival in rivals:
        bills = []
        for name in (best, rival):
            flagged = rows.scores[name] >= thresholds[name]
            bills.append(costs.of(flagged & ~rows.labels, ~flagged & rows.labels))
        lead = bills[0] - bills[1]
        if lead.mean() > Z_95 * standard_error(lead, rows.customers):
            best, reason = rival, "cost"
    return best, reason


def _near_best(
    rows: Scored, model: str, shown: np.ndarray, best: float, costs: Costs, draws: int
) -> tuple[float, float]:
    """The outermost thresholds whose extra cost cannot be told from zero."""
    resampler = Resampler(rows.customers, draws)
    bills = costs.of(*resampler.errors_at(rows.labels, rows.scores[model], shown))
    extra = bills - bills[np.searchsorted(shown, best)]
    alike = shown[np.quantile(extra, 0.025, axis=1) <= 0]
    return float(alike[0]), float(alike[-1])
