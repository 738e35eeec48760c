"""What follows the post's tables: how sure each result is."""

import numpy as np

from bookstore_lab.metrics.bootstrap import Range
from bookstore_lab.metrics.scores import TITLES
from bookstore_lab.render import wording
from bookstore_lab.render.binary import scope
from bookstore_lab.render.wording import BASELINES, MONEY, RATE
from bookstore_lab.results import BinaryResult, Section


def intervals(result: BinaryResult) -> Section | None:
    if result.settings.predicted:
        return None
    rows = []
    for metric, title in TITLES.items():
        for name, model in result.models.items():
            found = model.intervals.get(metric)
            rows.append([title, name, model.metrics[metric], _ends(found) if found else ""])
        for gap in result.differences:
            if gap.metric == metric:
                rows.append(
                    [title, f"{gap.first} minus {gap.second}", gap.range.value, _ends(gap.range)]
                )

    counts = result.models[result.leader].at_half
    sentence = f"Chance scores 0.5 on ROC-AUC and {counts.positives / counts.rows:.3f} on PR-AUC"
    if result.differences:
        gap = result.differences[0]
        ahead, behind = (gap.first, gap.second) if gap.range.value >= 0 else (gap.second, gap.first)
        told = "is more than luck" if gap.range.sign else "could be luck"
        sentence += f"; the {TITLES[gap.metric]} lead of {ahead} over {behind} {told}"
    units = "whole customers" if result.settings.customer else "rows"
    drawn = f"; {result.settings.draws:,} draws of {units}" if result.settings.draws else ""
    return Section(
        "intervals",
        f"How sure the scores are ({scope(result)}{drawn})",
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


def savings(result: BinaryResult) -> Section | None:
    if not result.savings:
        return None
    rows = [
        [
            title,
            result.baselines[name].cost,
            result.savings[name].value,
            _ends(result.savings[name]),
        ]
        for name, title in BASELINES.items()
        if name in result.savings
    ]
    assert result.decision
    cost = wording.money(result.decision.counts.cost or 0, result.settings.currency)
    return Section(
        "savings",
        "The saving (test)",
        f"A saving is what the alternative costs, minus the model's {cost}.",
        [("Instead of", ""), ("Its cost", MONEY), ("Saving", MONEY), ("95% interval", MONEY)],
        rows,
    )


def verdict(result: BinaryResult) -> Section:
    return Section("verdict", "Verdict", f"{wording.headline(result)} {wording.verdict(result)}")


def _ends(found: Range) -> tuple[float | None, float | None]:
    return found.low, found.high
