"""Judging predictions of several classes. `topics` and `evaluate` both end here."""

import numpy as np
import pandas as pd

from bookstore_lab.data.classified import Classified
from bookstore_lab.decisions.routing import precision_threshold
from bookstore_lab.experiments.examples import Examples
from bookstore_lab.metrics.bootstrap import TOO_FEW_CUSTOMERS, Range, Resampler
from bookstore_lab.metrics.multiclass import Confusion, log_loss
from bookstore_lab.metrics.sweep import Sweep
from bookstore_lab.metrics.thresholds import shortened
from bookstore_lab.results import SplitSize
from bookstore_lab.results.classes import ClassesResult

ROUNDING = 0.01  # how far from 1 a row's probabilities may sum, for each class


def safe_threshold(rows: Classified, min_precision: float, test_rows: int) -> float | None:
    """The lowest score that keeps the promise on these rows, with few digits."""
    assert rows.scores is not None
    safe = precision_threshold(rows.right, rows.scores, rows.groups, min_precision, test_rows)
    return None if safe is None else shortened(safe, Sweep.of(rows.right, rows.scores))


def judge_classes(
    rows: Classified, commonest: int, resampler: Resampler, truth: pd.DataFrame | None = None
) -> ClassesResult:
    """`commonest` is the class that the baseline always answers; `truth` is the generator's."""
    confusion = Confusion.of(rows.labels, rows.predicted, len(rows.classes))
    baseline_right = rows.labels == commonest
    baseline = float(baseline_right.mean())
    drawn = resampler.tally(rows.right + 2 * baseline_right, 4)
    _, model_only, baseline_only, both = drawn / drawn.sum(axis=0)
    accuracy = Range.of(confusion.micro_accuracy, model_only + both)
    lead = Range.of(accuracy.value - baseline, model_only - baseline_only)
    verdict = (
        f"The model is right on {accuracy.value:.1%} of {confusion.rows:,} rows; always answering "
        f"{rows.classes[commonest]} gets {baseline:.1%}.{_how_sure(lead, resampler)}"
    )

    loss, examples = _log_loss(rows), Examples(rows, truth)
    not_chances = "The class scores do not sum to 1, so log-loss is undefined."
    return ClassesResult(
        splits={"test": SplitSize(confusion.rows)},
        split_by=None,
        classes=rows.classes,
        confusion=confusion,
        baseline_class=rows.classes[commonest],
        baseline_accuracy=baseline,
        micro_accuracy=accuracy,
        lead=lead,
        log_loss=loss,
        verdict=verdict,
        mistakes=examples.first_mistakes(),
        examples=examples.by_cell(confusion),
        warnings=(not_chances,) if loss is None and rows.probabilities is not None else (),
        causes=examples.causes(),
    )


def _how_sure(lead: Range, resampler: Resampler) -> str:
    if lead.low is None or not lead.value:
        return ""
    if not lead.sign or resampler.customers < TOO_FEW_CUSTOMERS:
        return " The difference could be luck."
    return " That lead is more than luck." if lead.sign > 0 else " The model is clearly worse."


def _log_loss(rows: Classified) -> float | None:
    if (scores := rows.probabilities) is None or scores.min() < 0 or scores.max() > 1:
        return None
    tolerance = min(0.1, ROUNDING * len(rows.classes))
    return log_loss(rows.labels, scores) if np.allclose(scores.sum(1), 1, atol=tolerance) else None
