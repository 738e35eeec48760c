"""Between probabilities and log-odds, and a straight line in log-odds."""

import numpy as np


def fit_logistic(
    inputs: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray,
    prior: np.ndarray,
    pull: float = 1.0,
) -> np.ndarray:
    """Logistic regression on a few columns, pulled towards `prior`. The last is the intercept's.

    It is Newton's method, written out because `evaluate` starts a second sooner without
    scikit-learn, whose penalty also pulls only towards zero.
    """
    penalty = np.r_[np.full(len(prior) - 1, pull), 1e-3]
    found = np.r_[np.zeros(len(prior) - 1), logit(np.average(labels, weights=weights))]
    for _ in range(50):
        risk = sigmoid(inputs @ found)
        gradient = inputs.T @ (weights * (labels - risk)) - penalty * (found - prior)
        curvature = (inputs.T * (weights * risk * (1 - risk))) @ inputs + np.diag(penalty)
        step = np.linalg.solve(curvature, gradient)
        found += step / max(1, np.abs(step).max())  # A long step could overshoot.
        if np.abs(step).max() < 1e-9:
            break
    return found


def sigmoid(margin: np.ndarray) -> np.ndarray:
    with np.errstate(over="ignore"):
        return 1 / (1 + np.exp(-margin))


def logit(probability: np.ndarray) -> np.ndarray:
    clipped = np.clip(probability, 1e-6, 1 - 1e-6)
    return np.log(clipped / (1 - clipped))
