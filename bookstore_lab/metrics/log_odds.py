"""Between probabilities and log-odds, and a gentle curve that calibrates log-odds."""

from dataclasses import dataclass

import numpy as np

BEND_PULL = 30  # how strongly the curve is pulled towards a straight line
REACH = 2  # It bends this far on each side of its centre, and is straight beyond.


def sigmoid(log_odds: np.ndarray) -> np.ndarray:
    with np.errstate(over="ignore"):
        return 1 / (1 + np.exp(-log_odds))


def logit(probability: np.ndarray) -> np.ndarray:
    clipped = np.clip(probability, 1e-6, 1 - 1e-6)
    return np.log(clipped / (1 - clipped))


@dataclass(frozen=True)
class Recalibration:
    """Platt scaling with a slight bend, which never changes the ranking. The default does nothing.

    The bend matters where risks add up instead of multiplying, as they do in the bookstore.
    """

    slope: float = 1.0
    bend: float = 0.0
    intercept: float = 0.0
    centre: float = 0.0

    @classmethod
    def fit(
        cls, log_odds: np.ndarray, labels: np.ndarray, weights: np.ndarray, slope_pull: float
    ) -> "Recalibration":
        """`slope_pull` says how firmly we believe that the slope is 1 already."""
        centre = float(np.average(log_odds, weights=weights * labels))
        inputs = np.c_[log_odds, _bent(log_odds, centre), np.ones(len(labels))]
        for bend_pull in BEND_PULL * 10.0 ** np.arange(9):
            pulls = np.array([slope_pull, bend_pull, 1e-3])
            slope, bend, intercept = _fit_logistic(inputs, labels, weights, pulls).tolist()
            if slope <= 0:
                break
            if 2 * REACH * abs(bend) < 0.9 * slope:  # The curve still rises everywhere.
                return cls(slope, bend, intercept, centre)
        # The scores say nothing, so every row gets the overall rate.
        return cls(0.0, 0.0, float(logit(np.average(labels, weights=weights))))

    def transform(self, log_odds: np.ndarray) -> np.ndarray:
        return self.slope * log_odds + self.bend * _bent(log_odds, self.centre) + self.intercept


def _bent(log_odds: np.ndarray, centre: float) -> np.ndarray:
    return np.clip(log_odds - centre, -REACH, REACH) ** 2


def _fit_logistic(
    inputs: np.ndarray, labels: np.ndarray, weights: np.ndarray, pulls: np.ndarray
) -> np.ndarray:
    """Logistic regression on three columns, with its weights pulled towards 1, 0 and 0.

    It is Newton's method, written out because scikit-learn's penalty pulls only towards zero, and
    because `evaluate` starts a second sooner without that library.
    """
    prior = np.array([1.0, 0.0, 0.0])
    found = np.array([0.0, 0.0, logit(np.average(labels, weights=weights))])
    for _ in range(50):
        risk = sigmoid(inputs @ found)
        gradient = inputs.T @ (weights * (labels - risk)) - pulls * (found - prior)
        curvature = (inputs.T * (weights * risk * (1 - risk))) @ inputs + np.diag(pulls)
        step = np.linalg.solve(curvature, gradient)
        found += step / max(1, np.abs(step).max())  # A long step could overshoot.
        if np.abs(step).max() < 1e-7:
            break
    return found
