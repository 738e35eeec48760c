"""How sure the scores are: intervals, and cross-validation."""

import numpy as np

from bookstore_lab.metrics.scores import TITLES
from bookstore_lab.render.decision import ends
from bookstore_lab.render.wording import RATE
from bookstore_lab.results import BinaryResult, Section


def intervals(result: BinaryResult) -> Section | None:
    if result.setup.labels_only:
        return None
    rows = []
    for metric, title in TITLES.items():
        for name, model in result.models.items():
            found = model.intervals.get(metric)
            rows.append([title, name, model.metrics[metric], ends(found) if found else ""])
        for gap in result.differences:
            if gap.metric == metric:
                rows.append(
                    [title, f"{gap.first} minus {gap.second}", gap.range.value, ends(gap.range)]
                )

    counts = result.models[result.leader].at_half
    sentence = (
        f"Random guessing scores 0.5 on ROC-AUC and {counts.positives / counts.rows:.3f} on PR-AUC"
    )
    if result.differences:
        gap = result.differences[0]
        ahead, behind = (gap.first, gap.second) if gap.range.value >= 0 else (gap.second, gap.first)
        told = "is more than sampling noise" if gap.range.sign else "could be sampling noise"
        sentence += f"; the {TITLES[gap.metric]} lead of {ahead} over {behind} {told}"
    drawn = (
        f"; {result.setup.draws:,} draws of {result.setup.resampled}" if result.setup.draws else ""
    )
    return Section(
        "intervals",
        f"How sure the scores are ({result.setup.ranked_on}{drawn})",
        f"{sentence}.",
        [("Metric", ""), ("Model", ""), ("Value", RATE), ("95% interval", RATE)],
        rows,
    )


def cross_validation(result: BinaryResult) -> Section | None:
    if not (folds := result.cross_validation):
        return None
    rows = [
        [TITLES[metric], name, np.mean(values), np.std(values, ddof=1), (min(values), max(values))]
        for metric in next(iter(folds.values()))
        for name, values in ((name, by_metric[metric]) for name, by_metric in folds.items())
    ]
    wins = np.bincount(np.argmax([by_metric["roc_auc"] for by_metric in folds.values()], axis=0))
    return Section(
        "cross-validation",
        "Cross-validation (train and validation only)",
        f"{list(folds)[wins.argmax()]} has the best ROC-AUC in {wins.max()} of {wins.sum()} folds.",
        [("Metric", ""), ("Model", ""), ("Mean", RATE), ("Std dev", RATE), ("Range", RATE)],
        rows,
    )
