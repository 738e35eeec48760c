"""The figures that the post reports, quoted for comparison. Nothing of ours is made from them.

Mert Özen, "Classification and Its Metrics: Confusion Matrix, Precision, Recall, F1 and ROC-AUC",
part 7 of Introduction to Machine Learning, 15 November 2026.
"""

from typing import NamedTuple


class Figure(NamedTuple):
    value: float
    format: str


FIGURES = {
    "cancellation rate": Figure((673 + 204 + 198) / 24_180, ".1%"),
    "logistic accuracy at 0.5": Figure(4_489 / 4_687, ".3f"),
    "logistic ROC-AUC": Figure(0.724, ".3f"),
    "logistic PR-AUC": Figure(0.110, ".3f"),
    "trees ROC-AUC": Figure(0.643, ".3f"),
    "trees PR-AUC": Figure(0.091, ".3f"),
    "chosen threshold": Figure(0.06, ".2f"),
    "precision there": Figure(0.108, ".3f"),
    "recall there": Figure(0.596, ".3f"),
    "model's cost, TL": Figure(6_128, ",.0f"),
    "rule's cost, TL": Figure(6_206, ",.0f"),
    "saving over nobody, TL": Figure(7_920 - 6_128, ",.0f"),
    "saving over the rule, TL": Figure(78, ",.0f"),
    "trees' top band, predicted": Figure(0.267, ".1%"),
    "trees' top band, actual": Figure(0.137, ".1%"),
    "topics baseline": Figure(0.348, ".3f"),
    "topics micro accuracy": Figure(0.947, ".3f"),
    "topics macro accuracy": Figure(0.935, ".3f"),
    "topics log-loss": Figure(0.233, ".3f"),
    "topics log-loss reduction": Figure(0.827, ".3f"),
}
SPLIT_ROWS = {"train": 14_397, "validation": 5_096, "test": 4_687}
