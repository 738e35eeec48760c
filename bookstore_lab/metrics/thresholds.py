"""The cheapest threshold for any pair of costs, and which thresholds are worth showing."""

import math
import sys
from dataclasses import dataclass
from decimal import ROUND_FLOOR, Context, Decimal

import numpy as np

from bookstore_lab.errors import InputError
from bookstore_lab.metrics.sweep import Sweep

MOST_STEPS = 2_000
LANDMARKS = 100

# Finite, so that they can be written in JSON and `score >= threshold` holds in any language.
ABOVE_ONE = math.nextafter(1, 2)
LARGEST = sys.float_info.max


def extremes(probabilities: bool) -> tuple[float, float]:
    """The thresholds that flag everybody and nobody, in new rows too."""
    return (0.0, ABOVE_ONE) if probabilities else (-LARGEST, LARGEST)


def is_extreme(threshold: float) -> bool:
    """Whether this threshold has a name instead of a number."""
    return threshold in (ABOVE_ONE, LARGEST, -LARGEST)


@dataclass(frozen=True)
class Ladder:
    """Which threshold to use, given the cost of a false alarm divided by that of a miss."""

    limits: np.ndarray  # rising cost ratios; at each one, the next threshold takes over
    thresholds: np.ndarray  # rising, and one more than the limits

    def at(self, cost_ratio: float) -> float:
        # Of two equally cheap thresholds the higher wins, even after a rounding error.
        return float(
            self.thresholds[np.searchsorted(self.limits, cost_ratio * (1 + 1e-12), "right")]
        )


def cheapest_thresholds(
    sweep: Sweep, ends: tuple[float, float], step: float | None = None
) -> Ladder:
    """Lowering a threshold pays while it catches more for each false alarm than the cost ratio."""
    thresholds, tp, fp = convex_hull(sweep, step)
    with np.errstate(divide="ignore"):
        caught_per_false_alarm = np.diff(tp) / np.diff(fp)
    thresholds[0], thresholds[-1] = ends[1], ends[0]
    return Ladder(caught_per_false_alarm[::-1], thresholds[::-1])


def convex_hull(sweep: Sweep, step: float | None = None) -> tuple[np.ndarray, ...]:
    """The corners of the ROC curve that are cheapest for some costs, from nobody to everybody.

    Returns their thresholds, true positives and false positives.
    """
    if step:
        thresholds = steps(sweep, step)[::-1]
        tp, fp = sweep.flagged_at(thresholds)
    else:  # Only a positive's score can be the cheapest: going lower adds false alarms alone.
        thresholds, tp, fp = sweep.corners[::-1], sweep.curve.tp, sweep.curve.fp
    if len(tp) > 10_000:  # Only points on or above the hull of a sample can be on the hull.
        _, y, x = _hull(thresholds[::100], tp[::100], fp[::100], sweep)
        above = np.flatnonzero(tp > np.interp(fp, x, y) - 0.001)
        thresholds, tp, fp = thresholds[above], tp[above], fp[above]
    return _hull(thresholds, tp, fp, sweep)


def _hull(
    thresholds: np.ndarray, tp: np.ndarray, fp: np.ndarray, sweep: Sweep
) -> tuple[np.ndarray, ...]:
    """Add both ends, and drop the points where the curve does not bend down until none is left."""
    thresholds = np.r_[np.inf, thresholds, sweep.lowest]
    tp, fp = np.r_[0, tp, len(sweep.positives)], np.r_[0, fp, len(sweep.negatives)]
    kept = np.r_[True, np.diff(tp + fp) > 0]
    while True:
        thresholds, tp, fp = thresholds[kept], tp[kept], fp[kept]
        rise, run = np.diff(tp), np.diff(fp)
        bends_down = rise[:-1] * run[1:] > rise[1:] * run[:-1]
        if bends_down.all():
            return thresholds, tp, fp
        kept = np.r_[True, bends_down, True]


def steps(sweep: Sweep, step: float) -> np.ndarray:
    low, high = (0.0, 1.0) if sweep.holds_probabilities else (sweep.lowest, sweep.highest)
    if (high - low) / step > MOST_STEPS:
        raise InputError(
            f"--step {step:g} makes more than {MOST_STEPS:,} thresholds.",
            "Give a larger step or, for your own columns, leave it out to try every score.",
        )
    # Rounded, so that the seventh step of 0.01 is 0.07 and not 0.07000000000000001.
    counts = np.arange(math.floor(low / step), math.floor(high / step + 1e-9) + 1)
    return np.round(counts * step, 12)


def shortened(threshold: float, sweep: Sweep) -> float:
    """The threshold with few digits that flags the same rows, so that it can be printed in full.

    One sixth becomes 0.1666. Rounding it to 0.1667 would stop it flagging a score of one sixth.
    """
    flagged = sum(sweep.flagged_at(np.asarray(threshold)))
    for digits in range(4, 17) if not is_extreme(threshold) else ():
        short = float(Context(digits, ROUND_FLOOR).create_decimal(Decimal(repr(threshold))))
        if sum(sweep.flagged_at(np.asarray(short))) == flagged:
            return short
    return threshold


def worth_showing(sweep: Sweep, step: float | None) -> np.ndarray:
    """A few hundred thresholds that trace the curves and hold the cheapest for any costs."""
    if step:
        return steps(sweep, step)
    exact = np.union1d(convex_hull(sweep)[0][1:], sweep.landmarks(LANDMARKS))
    return np.unique([shortened(threshold, sweep) for threshold in exact.tolist()])
