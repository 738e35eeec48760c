"""The second half of `cancel` and of `topics`, for scores that came from anywhere."""

from dataclasses import replace

import numpy as np

from bookstore_lab.data import split_plan
from bookstore_lab.data.leaks import check_leaks
from bookstore_lab.data.rows import Rows
from bookstore_lab.data.scores import (
    Scores,
    are_probabilities,
    has_two_classes,
    load_scores,
    read_scores_table,
)
from bookstore_lab.data.splits import TEST, VALIDATION
from bookstore_lab.decisions.backtest import Backtest, Round
from bookstore_lab.decisions.choosing import Chooser, Method
from bookstore_lab.errors import InputError
from bookstore_lab.experiments.deciding import add_decision
from bookstore_lab.experiments.ranking import judge_scores
from bookstore_lab.files.reading import Source, path_of
from bookstore_lab.options import Goal, ScoreColumns, Study
from bookstore_lab.results import BinaryResult, ClassesResult
from bookstore_lab.results.base import split_sizes
from bookstore_lab.results.binary import Setup

FOLDS = 5
MOST_CHOOSING_ROWS = 400_000


def run_evaluate(source: Source, study: Study, named: ScoreColumns) -> BinaryResult | ClassesResult:
    study.require_complete()
    goal, table = study.goal, read_scores_table(source, study, named)
    setters = {"--threshold": goal.threshold, "--capacity": goal.capacity, "--step": goal.step}
    setters["--lower-is-riskier"] = named.lower_is_riskier or None
    if not has_two_classes(table, study.columns, named):
        from bookstore_lab.experiments.evaluate_classes import evaluate_classes

        _refuse(
            "several classes", setters | {"A cost": goal.costs or None, "--rule": goal.rule or None}
        )
        return replace(evaluate_classes(table, study, named), source=path_of(source))

    if named.predicted and not named.score:
        _refuse("predicted labels", setters | {"--min-precision": goal.min_precision})
        goal = replace(goal, threshold=0.5 if goal.costs else None)
    chooses = bool(goal.costs or goal.min_precision) and goal.threshold is None
    scores = load_scores(table, study, named, chooses)
    del table
    return replace(_two_classes(scores, study, goal, named), source=path_of(source))


def _two_classes(scores: Scores, study: Study, goal: Goal, named: ScoreColumns) -> BinaryResult:
    ranked, parts, warnings = scores.rows, scores.split.parts, list(scores.warnings)
    if not (parts == TEST).any():
        split_plan.require_both_classes("test", ranked.labels[:0], scores.split.warnings)
    validation = ranked.take(parts == VALIDATION)
    test = ranked.take(parts == TEST) if len(validation) else ranked
    choosing = validation if len(validation) else test
    warnings += _check(choosing, test, study, goal, scores)

    # The post's sweep serves a validation set that the user marked; otherwise we calibrate.
    method = Method.SWEEP if len(validation) and study.plan.split else Method.CALIBRATE
    probabilities = {name: are_probabilities(values) for name, values in ranked.scores.items()}
    names = list(ranked.scores)[: 1 if goal.threshold is not None and not len(validation) else None]

    def chooser(rows: Rows) -> Chooser:
        return Chooser(
            rows.with_scores({n: rows.scores[n] for n in names}), goal, method, probabilities
        )

    final = chooser(choosing)
    rounds, searchable = [Round(final, slice(None))], _searchable(scores, goal)
    if goal.asks_for_decision and not len(validation):
        # With no validation rows, each fifth is judged by what the other four fifths choose.
        fold_of = split_plan.deal_folds(test.groups, test.labels, scores.hashes, FOLDS)
        folds = np.unique(fold_of)
        if len(folds) > 1 and all(0 < test.labels[fold_of != k].mean() < 1 for k in folds):
            rounds = [
                Round(chooser(_sample(test, fold_of != k)), np.flatnonzero(fold_of == k))
                for k in folds
            ]
        elif goal.threshold is not None or not (goal.costs or goal.min_precision):
            searchable = {}
        else:
            warnings.append(
                f"With {test.labels.sum():,} positives in {len(test):,} rows, no threshold can be "
                "chosen on some rows and judged on others. --threshold judges one that you give."
            )
            searchable, rounds = {}, []

    setup = _describe(scores, study, named, is_split=len(validation) > 0)
    backtest = Backtest(test, rounds, goal, study.draws, scores.split.cut is not None, searchable)
    result = judge_scores(ranked, backtest, setup, split_sizes(parts, ranked.labels), warnings)
    result = replace(result, left_out=scores.split.left_out, notes=_notes(named, probabilities))
    return add_decision(result, backtest, final) if rounds else result


def _sample(rows: Rows, wanted: np.ndarray) -> Rows:
    """With plenty of rows of each class, more of them would not move a threshold."""
    positions = np.flatnonzero(wanted)
    rarer = np.bincount(rows.labels[positions]).min()
    return rows.take(
        positions[:: max(1, min(len(positions) // MOST_CHOOSING_ROWS, rarer // 5_000))]
    )


def _check(choosing: Rows, test: Rows, study: Study, goal: Goal, scores: Scores) -> list[str]:
    parts = {"test": test} if choosing is test else {"validation": choosing, "test": test}
    warnings = []
    for name, rows in parts.items() if goal.threshold is None or choosing is not test else ():
        if name == "validation" or goal.threshold is None:
            split_plan.require_both_classes(name, rows.labels, scores.split.warnings)
        if goal.asks_for_decision:
            job = "judge" if name == "test" else "choose"
            warnings += split_plan.thin_split_warnings(name, rows.labels, job)
    sample = choosing.at_most(MOST_CHOOSING_ROWS)
    seen = sample.columns.filter(dict.fromkeys([*study.columns.all_features, *goal.costs.columns]))
    if len(seen.columns) and 0 < sample.labels.sum() < len(sample):
        warnings += check_leaks(
            seen, sample.labels, ("negative", "positive"), study.columns.allow_leak
        )
    return warnings


def _searchable(scores: Scores, goal: Goal) -> dict[str, str]:
    """Only columns that the user named, since any other might give the answer away."""
    kinds = dict.fromkeys(goal.costs.columns, "number") | scores.kinds
    # A lone yes-or-no column holds no rule but the user's own.
    return (
        {} if len(kinds) == 1 and scores.rows.columns[list(kinds)].nunique().max() <= 2 else kinds
    )


def _describe(scores: Scores, study: Study, named: ScoreColumns, is_split: bool) -> Setup:
    everything = "test" if study.plan.split else "all rows"
    return Setup(
        label=str(study.columns.label),
        positive=study.columns.positive,
        features=(),
        goal=study.goal,
        rule=str(scores.rule) or None,
        draws=study.draws,
        split_by=scores.split.by,
        resampled="customers" if study.columns.customer else "rows",
        ranked_on="validation and test" if is_split else everything,
        chosen_on="validation" if is_split else everything,
        judged_on="test" if is_split else everything,
        labels_only=not named.score,
        details=study.details,
    )


def _notes(named: ScoreColumns, probabilities: dict[str, bool]) -> tuple[str, ...]:
    if not named.lower_is_riskier:
        return ()
    if all(probabilities.values()):
        return ("Lower is riskier, so each score is used as 1 minus the score. So are thresholds.",)
    return ("Lower is riskier, so the scores are negated: a threshold of -600 flags 600 or less.",)


def _refuse(kind: str, options: dict[str, object]) -> None:
    for name, value in options.items():
        if value is not None:
            raise InputError(
                f"{name} does not apply to {kind}.",
                "Leave it out or, for two classes, give --score (and --positive, if needed).",
            )
