"""Choosing a threshold, and choosing which ones are worth showing."""

import math
import sys

import numpy as np

from bookstore_lab.errors import InputError
from bookstore_lab.metrics.sweep import Sweep
from bookstore_lab.settings import Costs

MOST_STEPS = 2_000
LANDMARKS = 100

# Finite, so that they can stand in JSON and `score >= threshold` holds in any language.
ABOVE_ONE = math.nextafter(1, 2)
LARGEST = sys.float_info.max


def extremes(probabilities: bool) -> tuple[float, float]:
    """The thresholds that flag everybody and nobody, in new rows too."""
    return (0.0, ABOVE_ONE) if probabilities else (-LARGEST, LARGEST)


def choose_threshold(
    sweep: Sweep,
    ends: tuple[float, float],
    costs: Costs | None,
    capacity: float | None = None,
    step: float | None = None,
) -> float:
    """The cheapest threshold within the capacity or, with no costs, the one that fills it."""
    everybody, nobody = ends
    if step:
        thresholds = steps(sweep, step)
        tp, fp = sweep.flagged_at(thresholds)
    elif costs:  # only a positive's score can be the cheapest: lowering further adds false alarms
        thresholds, tp, fp = sweep.corners, sweep.curve.tp[::-1], sweep.curve.fp[::-1]
    else:
        thresholds = np.union1d(sweep.positives, sweep.negatives)
        tp, fp = sweep.flagged_at(thresholds)

    first = int(np.count_nonzero(tp + fp > most_flagged(sweep.rows, capacity)))
    thresholds, tp, fp = thresholds[first:], tp[first:], fp[first:]
    # Of equally good thresholds the highest wins, so flagging nobody wins every tie.
    if costs:
        saving = costs.miss * tp - costs.false_alarm * fp
        rounding = 1e-12 * costs.miss * tp
    else:
        saving, rounding = tp + fp, np.zeros(len(tp))
    if not len(saving) or saving[top := saving.argmax()] <= rounding[top]:
        return nobody
    best = np.flatnonzero(saving >= saving[top] - rounding[top])[-1]
    return everybody if tp[best] + fp[best] == sweep.rows else float(thresholds[best])


def most_flagged(rows: int, capacity: float | None) -> int:
    return rows if capacity is None else math.floor(round(capacity * rows, 6))


def steps(sweep: Sweep, step: float) -> np.ndarray:
    low, high = (0.0, 1.0) if sweep.holds_probabilities else (sweep.lowest, sweep.highest)
    if (high - low) / step > MOST_STEPS:
        raise InputError(
            f"--step {step:g} makes more than {MOST_STEPS:,} thresholds.",
            "Give a larger step or, for your own columns, leave it out to try every score.",
        )
    # Rounded, so that the seventh step of 0.01 is 0.07 and not 0.07000000000000001.
    return np.round(
        np.arange(math.floor(low / step), math.floor(high / step + 1e-9) + 1) * step, 12
    )


def worth_showing(sweep: Sweep, capacity: float | None, step: float | None) -> np.ndarray:
    """A few hundred thresholds that trace the curves and hold the cheapest for any costs."""
    if step:
        return steps(sweep, step)
    tp, fp = sweep.curve.tp, sweep.curve.fp
    allowed = np.count_nonzero(tp + fp <= most_flagged(sweep.rows, capacity))
    hull = _upper_hull(np.r_[0, fp[:allowed]], np.r_[0, tp[:allowed]])
    return np.union1d(sweep.corners[::-1][hull[1:] - 1], sweep.landmarks(LANDMARKS))


def _upper_hull(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The points of a rising curve that no straight line between two others passes over."""
    kept, spans = {0, len(x) - 1}, [(0, len(x) - 1)]
    while spans:
        left, right = spans.pop()
        between = slice(left, right + 1)
        height = y[between] * (x[right] - x[left]) - x[between] * (y[right] - y[left])
        peak = int(height.argmax())
        if height[peak] > height[0]:
            kept.add(left + peak)
            spans += [(left, left + peak), (left + peak, right)]
    return np.array(sorted(kept))
