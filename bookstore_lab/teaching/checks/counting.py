"""Exercises 1 and 2: the confusion counts and the cost sweep, tried on lesson 1's ten orders."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from bookstore_lab.metrics.counts import Counts
from bookstore_lab.teaching.checks.feedback import NotYet, as_numbers, call, hint_for

RISK = np.array([0.45, 0.30, 0.20, 0.10, 0.08, 0.05, 0.04, 0.03, 0.02, 0.01])
CANCELLED = np.array([True, False, False, True, False, False, False, False, False, False])
THRESHOLDS = [0.15, 0.20, 0.10, 0.50, 0.01]
CELLS = ("tp", "fp", "fn", "tn")
AT_LEAST = "An order whose risk equals the threshold is flagged too: use >=, not >."


def check_counts(confusion_counts: Callable[..., Any]) -> None:
    for threshold in THRESHOLDS:
        answer = call(confusion_counts, CANCELLED.copy(), RISK.copy(), threshold)
        if not isinstance(answer, Mapping) or any(answer.get(cell) is None for cell in CELLS):
            raise NotYet('Return a dict with a number for each of "tp", "fp", "fn" and "tn".')
        yours = as_numbers([answer[cell] for cell in CELLS], 4, "one number for each of the keys")
        tp, fp, fn, tn = right = _cells(threshold)
        if list(yours) == right:
            continue
        mistakes = {
            AT_LEAST: _cells(threshold + 1e-9),
            "FP and FN are swapped. FP is flagged, but not cancelled.": [tp, fn, fp, tn],
            "You flag the low risks. Flag those at or above the threshold.": [fn, tn, tp, fp],
            "Positive means cancelled, so TP counts flagged cancellations.": [tn, fn, fp, tp],
            "You use 0.5. Use the threshold that is passed in.": _cells(0.5),
            "You use one fixed threshold. Use the one that is passed in.": _cells(THRESHOLDS[0]),
        }
        hint = hint_for(yours, mistakes)
        if not hint and yours.sum() != len(RISK):
            hint = "Each order belongs to exactly one cell, so the four must add up to 10."
        raise NotYet(
            f"For the ten orders at threshold {threshold}, you give {_spelled(yours)}. "
            f"The right counts are {_spelled(right)}. {hint}"
        )
    print("Correct: all four counts, at five thresholds.")


def check_sweep(sweep: Callable[..., Any]) -> None:
    tp, fp, fn, _ = np.array([_cells(threshold) for threshold in THRESHOLDS]).T
    _, strict_fp, strict_fn, _ = np.array([_cells(at + 1e-9) for at in THRESHOLDS]).T
    for alarm, miss in [(3, 40), (10, 25)]:
        answer = call(sweep, CANCELLED.copy(), RISK.copy(), THRESHOLDS.copy(), alarm, miss)
        yours = as_numbers(answer, len(THRESHOLDS), "a list with one cost for each threshold")
        right = alarm * fp + miss * fn
        if np.allclose(yours, right):
            continue
        mistakes = {
            "The costs are swapped. A false alarm is an FP.": miss * fp + alarm * fn,
            "You use 3 and 40. Use the costs that are passed in.": 3 * fp + 40 * fn,
            "Only mistakes have a cost here, so do not charge for a TP.": right + alarm * tp,
            "You count the mistakes. Multiply each kind by its cost.": fp + fn,
            "Return the total cost, not the mean.": right / len(RISK),
            AT_LEAST: alarm * strict_fp + miss * strict_fn,
        }
        first = int(np.argmin(np.isclose(yours, right)))
        raise NotYet(
            f"At threshold {THRESHOLDS[first]}, the ten orders give FP = {fp[first]} and FN = "
            f"{fn[first]}. If a false alarm costs {alarm} and a miss {miss}, the cost is "
            f"{right[first]}, but you give {yours[first]:g}. {hint_for(yours, mistakes)}"
        )
    print("Correct: the cost at five thresholds, for two pairs of costs.")


def _cells(threshold: float) -> list[float]:
    counts = Counts.of(CANCELLED, threshold <= RISK)
    return [counts.tp, counts.fp, counts.fn, counts.tn]


def _spelled(counts: Any) -> str:
    return ", ".join(f"{cell} = {count:g}" for cell, count in zip(CELLS, counts, strict=True))
