"""`evaluate`, for another model's predictions of several classes."""

from dataclasses import replace

import numpy as np

from bookstore_lab.data.classified import Classified, ClassifiedFile, load_classified
from bookstore_lab.data.split_plan import deal_folds
from bookstore_lab.data.splits import TEST, VALIDATION
from bookstore_lab.decisions.routing import Routing, judge_routing
from bookstore_lab.errors import InputError
from bookstore_lab.experiments.classes import judge_classes, safe_threshold
from bookstore_lab.files.table import Table
from bookstore_lab.metrics.bootstrap import Resampler
from bookstore_lab.options import Columns, ScoreColumns, Study
from bookstore_lab.results.base import split_sizes
from bookstore_lab.results.classes import ClassesResult

FOLDS = 5


def evaluate_classes(table: Table, study: Study, named: ScoreColumns) -> ClassesResult:
    _refuse_unused(study.columns)
    loaded = load_classified(table, study, named)
    parts = loaded.split.parts
    if not (parts == TEST).any():
        raise InputError(
            "The split leaves no test row to judge.",
            "Mark some rows as test, or leave out --split and --split-by.",
        )
    test = loaded.rows.take(parts == TEST)
    resampler = Resampler(test.groups, study.draws)
    result = judge_classes(test, int(np.bincount(test.labels).argmax()), resampler)
    routing, notes = None, tuple[str, ...]()
    if study.goal.min_precision:
        routing, notes = _route(loaded, test, study.goal.min_precision, resampler)
    return replace(
        result,
        splits=split_sizes(parts),
        split_by=loaded.split.by if loaded.split.by in ("time", "column") else None,
        routing=routing,
        notes=notes,
        left_out=loaded.split.left_out,
        warnings=(*loaded.warnings, *result.warnings),
    )


def _refuse_unused(columns: Columns) -> None:
    given = {
        "--positive": columns.positive is not None,
        "--features": bool(columns.all_features or columns.categorical or columns.allow_leak),
        "--outcome-time": bool(columns.outcome_time),
        "--outcome-delay": columns.outcome_delay is not None,
    }
    for name, is_given in given.items():
        if is_given:
            raise InputError(f"{name} does not apply to several classes.", "Leave it out.")


def _route(
    loaded: ClassifiedFile, test: Classified, min_precision: float, resampler: Resampler
) -> tuple[Routing, tuple[str, ...]]:
    """The routing, and a note if no rows were set aside to choose its threshold."""
    if test.scores is None:
        raise InputError(
            "--min-precision needs to know how sure the model is of each prediction.",
            "Give --class-scores, or name the column of confidences with --score.",
        )
    if (is_validation := loaded.split.parts == VALIDATION).any():
        threshold = safe_threshold(loaded.rows.take(is_validation), min_precision, len(test.labels))
        return judge_routing(test.right, test.scores, threshold, min_precision, resampler), ()

    fold_of = deal_folds(test.groups, ~test.right, loaded.hashes, FOLDS)
    answered = np.zeros(len(fold_of), dtype=bool)
    for fold in range(FOLDS):
        threshold = safe_threshold(test.take(fold_of != fold), min_precision, len(fold_of))
        if threshold is not None:
            answered |= (fold_of == fold) & (test.scores >= threshold)
    threshold = safe_threshold(test, min_precision, len(fold_of))
    answered &= threshold is not None
    note = (
        "Each fifth of the rows is judged by a threshold chosen on the other four. The threshold "
        "shown is chosen on all rows, and is the one to use on new rows."
    )
    routing = judge_routing(test.right, test.scores, threshold, min_precision, resampler, answered)
    return routing, (note,) * (threshold is not None)
