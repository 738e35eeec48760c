"""Was the post's draw typical? Run both experiments in many fresh worlds and see."""

import numpy as np

from bookstore_lab.options import DEFAULT_SEED
from bookstore_lab.results import BinaryResult, Claim, ClassesResult, Replication, Spread
from bookstore_lab.teaching import post
from bookstore_lab.teaching.seeds import fresh_seeds, lab_orders, lab_reviews, over_seeds


def run_replicate(seeds: int, jobs: int | None = None) -> Replication:
    runs = over_seeds(_one_seed, [DEFAULT_SEED, *fresh_seeds(seeds)], "Replicating", jobs)
    (default, _), *fresh = runs
    spreads = []
    for name, figure in post.FIGURES.items():
        values = np.array([figures[name] for figures, _ in fresh])
        values = values[~np.isnan(values)]
        # Ties count half, or a threshold that most seeds share would look extreme.
        percentile = 50 * (np.mean(values < figure.value) + np.mean(values <= figure.value))
        low, median, high = np.quantile(values, [0.025, 0.5, 0.975]).tolist()
        spreads.append(
            Spread(
                name,
                figure.value,
                default[name],
                low,
                median,
                high,
                float(percentile),
                figure.format,
            )
        )
    claims = [Claim(c, float(np.mean([held[c] for _, held in fresh]))) for c in fresh[0][1]]
    return Replication(seeds, tuple(spreads), tuple(claims))


def _one_seed(seed: int) -> tuple[dict[str, float], dict[str, bool]]:
    orders, reviews = lab_orders(seed), lab_reviews(seed)
    figures = order_figures(orders) | review_figures(reviews)
    top = (orders.models["trees"].calibration or ())[-1]
    return figures, {
        "nothing is flagged at 0.5": orders.models["logistic"].at_half.flagged == 0,
        "logistic outranks the trees": figures["logistic ROC-AUC"] > figures["trees ROC-AUC"],
        "the trees are overconfident": top.is_off and (top.predicted or 0) > (top.actual or 0),
        "the chosen threshold is near 0.07": 0.05 <= figures["chosen threshold"] <= 0.09,
        "the model beats flagging nobody": figures["saving over nobody, TL"] > 0,
        "the model beats the rule": figures["saving over the rule, TL"] > 0,
        "macro is below micro": figures["topics macro accuracy"] < figures["topics micro accuracy"],
    }


def order_figures(result: BinaryResult) -> dict[str, float]:
    """Ours, under the names of `post.FIGURES`."""
    assert result.decision
    logistic, trees, counts = (
        result.models["logistic"],
        result.models["trees"],
        result.decision.counts,
    )
    rows, positives = np.array(list(result.splits.values())).sum(axis=0)
    top = (trees.calibration or ())[-1]
    return _floats(
        {
            "cancellation rate": positives / rows,
            "logistic accuracy at 0.5": logistic.at_half.accuracy,
            "logistic ROC-AUC": logistic.roc_auc,
            "logistic PR-AUC": logistic.pr_auc,
            "trees ROC-AUC": trees.roc_auc,
            "trees PR-AUC": trees.pr_auc,
            "chosen threshold": result.decision.threshold,
            "precision there": counts.precision,
            "recall there": counts.recall,
            "model's cost, TL": counts.cost,
            "rule's cost, TL": result.baselines["rule"].cost,
            "saving over nobody, TL": result.savings["nobody"].value,
            "saving over the rule, TL": result.savings["rule"].value,
            "trees' top band, predicted": top.predicted,
            "trees' top band, actual": top.actual,
        }
    )


def review_figures(result: ClassesResult) -> dict[str, float]:
    return _floats(
        {
            "topics baseline": result.baseline_accuracy,
            "topics micro accuracy": result.confusion.micro_accuracy,
            "topics macro accuracy": result.confusion.macro_accuracy,
            "topics log-loss": result.log_loss,
            "topics log-loss reduction": result.log_loss_reduction,
        }
    )


def _floats(figures: dict[str, float | None]) -> dict[str, float]:
    return {name: np.nan if value is None else float(value) for name, value in figures.items()}
