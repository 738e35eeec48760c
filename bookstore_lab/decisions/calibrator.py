"""Turning any model's scores into probabilities that can be multiplied by money."""

from dataclasses import dataclass

import numpy as np

from bookstore_lab.metrics.log_odds import Recalibration, logit, sigmoid
from bookstore_lab.metrics.sweep import Sweep
from bookstore_lab.metrics.thresholds import Ladder, convex_hull

MOST_ROWS = 5_000  # of each class, evenly spaced, to fit the sigmoid on

# With flat costs, the break-even risk is rounded to one of these: two digits of its distance
# from 0 or from 1. The threshold is then easy to quote, and a page can hold every decision.
_LOW = [float(f"{d}e{power}") for power in (-7, -6, -5, -4) for d in range(1, 10)]
_LOW += [float(f"{d}e{power}") for power in (-4, -3, -2) for d in range(10, 100)]
_LOW_RISKS = np.array([risk for risk in _LOW if risk <= 0.5])
ROUND_RISKS = np.union1d(_LOW_RISKS, np.round(1 - _LOW_RISKS, 7))
_HALFWAY = (ROUND_RISKS[1:] + ROUND_RISKS[:-1]) / 2
ROUND_LIMITS = _HALFWAY / (1 - _HALFWAY)


@dataclass(frozen=True)
class Calibrator:
    """A rising line through some (score, risk) points. The default leaves scores as they are."""

    scores: tuple[float, ...] = (0.0, 1.0)
    risks: tuple[float, ...] = (0.0, 1.0)

    @classmethod
    def fit(cls, sweep: Sweep) -> "Calibrator":
        """A sigmoid (Platt scaling), unless isotonic regression fits clearly better.

        The sigmoid has three parameters, so it is much less noisy wherever its shape is right.
        """
        scores, risks, sigmoid_fit = _sigmoid(sweep)
        step_scores, step_risks, isotonic_fit = _isotonic(sweep)
        if isotonic_fit - sigmoid_fit > 3 + 1.5 * len(step_scores):
            scores, risks = step_scores, step_risks
        return cls(tuple(scores.tolist()), tuple(np.maximum.accumulate(risks).tolist()))

    def transform(self, scores: np.ndarray) -> np.ndarray:
        return np.interp(scores, self.scores, self.risks)

    def ladder(self, ends: tuple[float, float]) -> Ladder:
        """For each cost ratio, the score at which the risk breaks even."""
        thresholds = np.interp(ROUND_RISKS, self.risks, self.scores)
        thresholds[self.risks[0] > ROUND_RISKS], thresholds[self.risks[-1] <= ROUND_RISKS] = ends
        return Ladder(ROUND_LIMITS, thresholds)


def _sigmoid(sweep: Sweep) -> tuple[np.ndarray, np.ndarray, float]:
    """Points on the curve, and its log-likelihood."""
    classes = sweep.positives, sweep.negatives
    samples = [_evenly_spaced(scores) for scores in classes]
    sizes = [len(sample) for sample in samples]
    weights = np.repeat(
        [len(scores) / size for scores, size in zip(classes, sizes, strict=True)], sizes
    )
    labels, scores = np.repeat([1.0, 0.0], sizes), np.concatenate(samples)
    centre, spread = np.median(scores), scores.std() or 1.0

    grid = np.linspace(0, 1, 101) if sweep.holds_probabilities else np.zeros(0)
    points = np.union1d(sweep.landmarks(100), grid)

    def as_given(values: np.ndarray) -> np.ndarray:
        return logit(values) if sweep.holds_probabilities else (values - centre) / spread

    def by_rank(values: np.ndarray) -> np.ndarray:
        at_least = sum(sweep.flagged_at(values)) + sum(
            sweep.flagged_at(np.nextafter(values, np.inf))
        )
        return -logit(np.asarray(at_least / 2 + 0.5) / (sweep.rows + 1))

    fits = []
    for as_log_odds, head_start in [(as_given, 1), (by_rank, 0)]:  # Ranks suit skewed scores.
        curve = Recalibration.fit(inputs := as_log_odds(scores), labels, weights, slope_pull=1)
        towards_truth = curve.transform(inputs) * (2 * labels - 1)
        fit = head_start - float(weights @ np.logaddexp(0, -towards_truth))
        fits.append((points, sigmoid(curve.transform(as_log_odds(points))), fit))
    return max(fits, key=lambda found: found[2])


def _isotonic(sweep: Sweep) -> tuple[np.ndarray, np.ndarray, float]:
    """The middle score and the rate of each step, and the log-likelihood.

    The steps of isotonic regression are the segments of the ROC curve's convex hull.
    """
    _, tp, fp = (values[::-1] for values in convex_hull(sweep))
    positives, negatives = -np.diff(tp), -np.diff(fp)
    rates = positives / (positives + negatives)
    fit = sum(n[n > 0] @ np.log(p[n > 0]) for n, p in [(positives, rates), (negatives, 1 - rates)])
    middles = np.where(
        positives > negatives,
        sweep.positives.take(tp[0] - tp[:-1] + positives // 2, mode="clip"),
        sweep.negatives.take(fp[0] - fp[:-1] + negatives // 2, mode="clip"),
    )
    return middles, rates, float(fit)


def _evenly_spaced(rising: np.ndarray) -> np.ndarray:
    count = min(len(rising), MOST_ROWS)
    return rising[((np.arange(count) + 0.5) * len(rising) / count).astype(int)]
