"""Why a model scores as it does: which features matter overall, and which raise one row's risk."""

import numpy as np
import pandas as pd

from bookstore_lab.metrics.scores import roc_auc
from bookstore_lab.metrics.sweep import Sweep
from bookstore_lab.models.frozen import Scorer
from bookstore_lab.models.schema import Feature

MOST_REASONS = 3
SMALLEST_REASON = 0.05  # in log-odds: it raises the odds by about 5%
IN_WORDS = {
    "IsFirstOrder": lambda n: "first order" if n else "not a first order",
    "PreviousOrders": lambda n: f"{n:,.0f} earlier order{'s' * (n != 1)}",
    "PreviousCancellations": lambda n: f"{n:,.0f} earlier cancellation{'s' * (n != 1)}",
}


def permutation_importance(
    scorer: Scorer, rows: pd.DataFrame, labels: np.ndarray
) -> dict[str, float]:
    """How much ROC-AUC falls when one feature is shuffled among the rows, the largest first."""
    encoded, shuffled = scorer.schema.encode(rows), np.random.default_rng(0).permutation(len(rows))

    def area(columns: list[np.ndarray]) -> float:
        return float(roc_auc(Sweep.of(labels, scorer.log_odds(columns)).curve))

    whole = area(encoded)
    falls = {
        name: whole - area([*encoded[:n], encoded[n][shuffled], *encoded[n + 1 :]])
        for n, name in enumerate(scorer.schema.kinds)
    }
    return dict(sorted(falls.items(), key=lambda item: -item[1]))


def risk_added(scorer: Scorer, rows: pd.DataFrame) -> np.ndarray:
    """(rows x features): how much each value raises the log-odds, compared with a typical one."""
    encoded = scorer.schema.encode(rows)
    whole, added = scorer.log_odds(encoded), np.zeros((len(rows), len(encoded)))
    for n, feature in enumerate(scorer.schema.features):
        if len(unusual := np.flatnonzero(encoded[n] != feature.typical)):
            replaced = [column[unusual] for column in encoded]
            replaced[n] = np.full(len(unusual), feature.typical, encoded[n].dtype)
            added[unusual, n] = whole[unusual] - scorer.log_odds(replaced)
    return added


def reasons(scorer: Scorer, rows: pd.DataFrame, otherwise: np.ndarray | str) -> np.ndarray:
    """Up to three for each row, the strongest first: "Payment is cash; first order"."""
    added = risk_added(scorer, rows)
    strongest = np.argsort(-added, axis=1, kind="stable")[:, :MOST_REASONS]
    counts = np.take_along_axis(added, strongest, axis=1) >= SMALLEST_REASON
    texts = np.full(strongest.shape, "", dtype=object)
    for n, feature in enumerate(scorer.schema.features):
        row, place = np.nonzero((strongest == n) & counts)
        codes, values = pd.factorize(rows[feature.name].iloc[row], use_na_sentinel=False)
        texts[row, place] = np.array([_in_words(feature, v) for v in values.tolist()], object)[
            codes
        ]
    joined = np.array(["; ".join(filter(None, of_row)) for of_row in texts.tolist()], dtype=object)
    return np.where(counts[:, 0], joined, otherwise)


def _in_words(feature: Feature, value: str | float) -> str:
    if value == "" or value != value:  # Only NaN differs from itself.
        return f"{feature.name} is empty"
    if isinstance(value, str):
        return f"{feature.name} is {value}"
    if feature.name in IN_WORDS:
        return IN_WORDS[feature.name](value)
    if feature.knots == [0, 1] and value in (0, 1):
        return f"{feature.name} is {'true' if value else 'false'}"
    return (
        f"{feature.name} is {feature.spell(value) if feature.kind == 'time' else f'{value:.12g}'}"
    )
