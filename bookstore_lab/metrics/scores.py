"""Metrics that judge scores without choosing a threshold.

To add one, write its function and list it at the bottom. It then appears in the terminal, the
JSON and the page; a ranking metric also gets its interval and its cross-validation. For example:

    def ks(curve: Curve) -> np.ndarray:  # axis 0 is the threshold; axis 1, if any, the draw
        return (curve.tp / curve.tp[-1] - curve.fp / curve.negatives).max(axis=0)
"""

from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from bookstore_lab.metrics.sweep import Curve, Sweep

EPSILON = float(np.finfo(float).eps)


def roc_auc(curve: Curve) -> np.ndarray:
    """The probability that a positive outscores a negative; a tie counts half."""
    outranked = (curve.gained * (curve.fp + curve.fp_above)).sum(axis=0) / 2
    return 1 - outranked / (curve.tp[-1] * curve.negatives)


def pr_auc(curve: Curve) -> np.ndarray:
    """Average precision: the mean, over the positives, of the precision at each one's score."""
    precision = curve.tp / np.maximum(curve.tp + curve.fp, 1)
    return (curve.gained * precision).sum(axis=0) / curve.tp[-1]


def surprise(chance_of_truth: np.ndarray) -> float:
    """Summed negative logs, clipped so that one confident mistake is not infinite."""
    clipped = np.maximum(chance_of_truth, EPSILON)
    return 0.0 - float(np.log(clipped, out=clipped).sum())


def log_loss(sweep: Sweep) -> float:
    return (surprise(sweep.positives) + surprise(1 - sweep.negatives)) / sweep.rows


def brier(sweep: Sweep) -> float:
    """The mean squared gap between probability and outcome."""
    gaps = (1 - sweep.positives, sweep.negatives)
    return float(sum(np.einsum("i,i", gap, gap) for gap in gaps)) / sweep.rows


Function = TypeVar("Function", bound=Callable)


class Metric(NamedTuple, Generic[Function]):
    title: str
    compute: Function
    limits: tuple[float, float] = (-np.inf, np.inf)  # no interval reaches past them


RANKING_METRICS = {
    "roc_auc": Metric("ROC-AUC", roc_auc, (0, 1)),
    "pr_auc": Metric("PR-AUC", pr_auc, (0, 1)),
}
PROBABILITY_METRICS = {"log_loss": Metric("Log-loss", log_loss), "brier": Metric("Brier", brier)}
TITLES = {name: metric.title for name, metric in (RANKING_METRICS | PROBABILITY_METRICS).items()}


def all_metrics(sweep: Sweep) -> dict[str, float | None]:
    values: dict[str, float | None] = dict.fromkeys(TITLES)
    if sweep.has_both_classes:
        values |= {name: float(m.compute(sweep.curve)) for name, m in RANKING_METRICS.items()}
    if sweep.holds_probabilities:
        values |= {name: m.compute(sweep) for name, m in PROBABILITY_METRICS.items()}
    return values
