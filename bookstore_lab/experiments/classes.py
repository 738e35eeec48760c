"""Judging predictions of several classes. `topics` and `evaluate` both end here."""

import numpy as np
import pandas as pd

from bookstore_lab.data.scores import Classified
from bookstore_lab.metrics.bootstrap import Range, Resampler
from bookstore_lab.metrics.multiclass import Confusion, log_loss
from bookstore_lab.results import ClassesResult, Example, SplitSize
from bookstore_lab.settings import Settings

MISTAKES_LISTED = 5
EXAMPLES_A_CELL, MOST_EXAMPLES = 40, 2_000
ROUNDING = 0.01  # how far from 1 a row's probabilities may sum, for each class


def judge_classes(
    rows: Classified,
    commonest: int,
    splits: dict[str, SplitSize],
    settings: Settings,
    warnings: list[str],
) -> ClassesResult:
    """`commonest` is the class that the baseline always answers."""
    confusion = Confusion.of(rows.labels, rows.predicted, len(rows.classes))
    right = rows.labels == rows.predicted
    drawn = Resampler(rows.customers, settings.draws).tally(right, 2)

    loss = None
    if (scores := rows.probabilities) is not None:
        tolerance = min(0.1, ROUNDING * len(rows.classes))
        if (
            scores.min() >= 0
            and scores.max() <= 1
            and np.allclose(scores.sum(1), 1, atol=tolerance)
        ):
            loss = log_loss(rows.labels, scores)
        else:
            warnings = [*warnings, "The class scores do not sum to 1, so log-loss is undefined."]
    return ClassesResult(
        splits,
        rows.classes,
        confusion,
        rows.classes[commonest],
        float(np.mean(rows.labels == commonest)),
        Range.of(confusion.micro_accuracy, drawn[1] / drawn.sum(axis=0)),
        loss,
        tuple(_example(rows, row) for row in np.flatnonzero(~right)[:MISTAKES_LISTED]),
        _examples_by_cell(rows),
        tuple(warnings),
    )


def _example(rows: Classified, row: int) -> Example:
    return Example(
        rows.classes[rows.labels[row]],
        rows.classes[rows.predicted[row]],
        None if rows.probabilities is None else float(rows.probabilities[row].max()),
        None if rows.texts is None else rows.texts.iloc[row],
    )


def _examples_by_cell(rows: Classified) -> dict[tuple[int, int], list[Example]]:
    """The first few of every cell, so that the page stays small at any size."""
    if rows.texts is None:
        return {}
    cells = pd.Series(rows.labels * len(rows.classes) + rows.predicted)
    turn = cells.groupby(cells).cumcount()
    examples: dict[tuple[int, int], list[Example]] = {}
    for row in turn[turn < EXAMPLES_A_CELL].sort_values(kind="stable").index[:MOST_EXAMPLES]:
        cell = int(rows.labels[row]), int(rows.predicted[row])
        examples.setdefault(cell, []).append(_example(rows, row))
    return examples
