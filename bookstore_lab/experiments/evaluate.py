"""The second half of `cancel` and of `topics`, for scores that came from anywhere."""

from dataclasses import replace

import numpy as np

from bookstore_lab.data import scores, splits
from bookstore_lab.files.reading import Source
from bookstore_lab.data.scores import Scored
from bookstore_lab.errors import InputError, quoted
from bookstore_lab.experiments.choosing import choose
from bookstore_lab.experiments.classes import judge_classes
from bookstore_lab.experiments.judging import judge, split_sizes
from bookstore_lab.results import BinaryResult, ClassesResult, SplitSize
from bookstore_lab.settings import Settings, option


def run_evaluate(source: Source, settings: Settings) -> BinaryResult | ClassesResult:
    table, warnings = scores.read_scores_table(source, settings)
    if scores.has_two_classes(table, settings):
        rows, parts, more = scores.two_classes(table, settings)
        del table
        return _two_classes(rows, parts, settings, warnings + more)

    _refuse(settings, "several classes", "miss_cost", "threshold", "capacity", "rule", "split")
    classified, more = scores.several_classes(table, settings)
    commonest = int(np.bincount(classified.labels).argmax())
    sizes = {"test": SplitSize(len(table))}
    return judge_classes(classified, commonest, sizes, settings, warnings + more)


def _two_classes(
    rows: Scored, parts: np.ndarray, settings: Settings, warnings: list[str]
) -> BinaryResult:
    everything = split_sizes(np.full(len(parts), splits.TEST), rows.labels)
    if settings.predicted:
        _refuse(settings, "predicted labels", "threshold", "capacity", "split")
        return judge(rows, rows, None, settings, everything, warnings)
    probabilities = {name: bool(s.min() >= 0 and s.max() <= 1) for name, s in rows.scores.items()}
    first = replace(rows, scores=dict([next(iter(rows.scores.items()))]))

    split_is_given = settings.split or settings.split_by == "time"
    if settings.threshold is not None and not split_is_given:
        # Nothing is chosen, so nothing is held back; the threshold is for the first score.
        choice = choose(first, settings, probabilities)
        return judge(rows, rows, choice, settings, everything, warnings)

    validation, test = rows[parts == splits.VALIDATION], rows[parts == splits.TEST]
    halves = {"validation": validation, "test": test}
    if not len(validation.labels) and (
        settings.threshold is not None or not settings.asks_for_decision
    ):
        halves, validation = {"test": test}, first[parts == splits.TEST]
    elif settings.split and not len(validation.labels):
        raise InputError(
            f"{quoted(settings.split)} marks no validation rows, on which a threshold is chosen.",
            "Mark some, give a --threshold, or pass the test rows alone without --split.",
        )
    try:
        for name, half in halves.items():
            splits.require_both_classes(name, half.labels)
    except InputError as error:
        if split_is_given:
            raise
        if settings.asks_for_decision:
            warnings.append(f"{error.problem} So no threshold is chosen; --threshold judges one.")
        return judge(rows, rows, None, settings, everything, warnings)

    for name, half in halves.items() if settings.asks_for_decision else ():
        warnings += splits.thin_split_warnings(name, half.labels)
    if trained_on := np.count_nonzero(parts == splits.TRAIN):
        warnings.append(
            f"Ranking and calibration use all rows, the {trained_on:,} marked train too, and a "
            "model looks better on those. Remove them for fair figures; the decision ignores them."
        )
    choice = choose(validation, settings, probabilities)
    return judge(rows, test, choice, settings, split_sizes(parts, rows.labels), warnings)


def _refuse(settings: Settings, kind: str, *names: str) -> None:
    for name in names:
        if getattr(settings, name) not in (None, ()):
            raise InputError(
                f"{option(name)} does not apply to {kind}.",
                "Leave it out or, for two classes, give --score (and --positive, if needed).",
            )
