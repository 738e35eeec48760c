"""Another model's scores or predicted labels for two classes, typed and ready to judge."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from bookstore_lab.data import outcomes
from bookstore_lab.data.arranging import Identity, arrange
from bookstore_lab.data.copies import find_copies, is_continuous
from bookstore_lab.data.features import read_cost_columns, read_features
from bookstore_lab.data.rows import Rows
from bookstore_lab.data.rules import Rule
from bookstore_lab.data.split_plan import Split
from bookstore_lab.errors import InputError, listing, quoted
from bookstore_lab.files.numbers import read_numbers
from bookstore_lab.files.reading import Source, read_table
from bookstore_lab.files.table import Column, Table
from bookstore_lab.files.values import label_key, read_outcomes
from bookstore_lab.options import Columns, ScoreColumns, Study

ROUNDING = 1e-3  # A probability may lie this far outside 0 to 1, and is then clipped.


@dataclass(frozen=True)
class Scores:
    rows: Rows
    split: Split
    hashes: np.ndarray  # of each row's content, without its customer's id
    kinds: dict[str, str]  # of the columns in which a rule may be searched for
    rule: Rule
    warnings: list[str]


def read_scores_table(source: Source, study: Study, named: ScoreColumns) -> Table:
    columns = study.columns
    is_confidence = bool(named.predicted) and len(named.score) == 1
    kinds = sum(map(bool, [named.score, named.class_scores, named.predicted])) - is_confidence
    if not columns.label or kinds != 1:
        raise InputError(
            "evaluate needs the true label and one kind of prediction.",
            "Give --label, and one of --score, --class-scores or --predicted.",
        )
    roles = [columns.label, named.predicted, columns.customer, study.plan.split, columns.time]
    roles += [columns.text, *named.score, *named.class_scores, *study.goal.costs.columns]
    needed = [name for name in roles if name] + Rule.parse(study.goal.rule).columns
    return read_table(source, needed, study.file_format)


def has_two_classes(table: Table, columns: Columns, named: ScoreColumns) -> bool:
    if not named.predicted:
        return bool(named.score)
    spellings = table[str(columns.label)].distinct()[1] + table[named.predicted].distinct()[1]
    return columns.positive is not None or set(map(label_key, spellings)) <= {"yes", "no"}


def load_scores(table: Table, study: Study, named: ScoreColumns, chooses: bool) -> Scores:
    """`chooses` says whether a threshold will be chosen, so that some rows must be held back."""
    columns, rule = study.columns, Rule.parse(study.goal.rule)
    if outcomes.label_is_a_time(table, columns):
        columns = replace(columns, outcome_time=columns.label)
    labels = outcomes.read_known_labels(table, columns, both_classes=study.goal.threshold is None)
    scores = _read_predictions(table, columns, named, labels)
    names = list(dict.fromkeys([*rule.columns, *_features_present(table, columns)]))
    frame, kinds = read_features(table, names, [n for n in columns.categorical if n in table])
    frame = frame.assign(**read_cost_columns(table, study.goal.costs))
    times = outcomes.read_row_times(table, columns.time) if columns.time else None
    known = None if times is None else outcomes.read_outcome_times(table, columns, labels, times)
    if columns.outcome_time and known is None and columns.outcome_time not in table:
        table.warnings.append(
            f"{table.source} has no column {quoted(columns.outcome_time)}, so every outcome is "
            "taken to be final."
        )

    identity = Identity.of(table, columns, study.plan, [labels, *scores.values()], frame, times)
    rule = rule.checked(frame, table, [name for name in kinds if kinds[name] == "time"])
    flags = rule.flags(frame) if rule else None
    rows = Rows(labels, identity.customers.codes, frame, times, flags, scores)
    seen, ignored = pd.DataFrame(scores, copy=False), [columns.label, study.plan.split]
    copies = find_copies(seen, labels, table, ignored, any(is_continuous(seen[n]) for n in seen))
    plan = (
        study.plan if chooses or study.plan.split_by else replace(study.plan, split_by="customer")
    )
    found = arrange(table, rows, identity, copies, known, replace(study, plan=plan), fits=False)
    return Scores(
        found.rows, found.split, found.hashes, kinds, rule, [*dict.fromkeys(table.warnings)]
    )


def read_score(column: Column) -> np.ndarray:
    remedy = "Give every row a score, or remove the row."
    scores = read_numbers(column, remedy)
    column.refuse(np.isnan(scores), "is empty or NaN", remedy)
    low, high = scores.min(), scores.max()
    # Scores that all lie near 0 may be small margins, which clipping would ruin.
    is_rounded = low >= -ROUNDING * min(high, 1) and high <= 1 + ROUNDING and high - low > 0.01
    return scores.clip(0, 1) if is_rounded and (low < 0 or high > 1) else scores


def _features_present(table: Table, columns: Columns) -> list[str]:
    if absent := [quoted(name) for name in columns.all_features if name not in table]:
        table.warnings.append(
            f"{table.source} has no column {listing(absent)}, so the search for a rule omits it."
        )
    return [name for name in columns.all_features if name in table]


def _read_predictions(
    table: Table, columns: Columns, named: ScoreColumns, labels: np.ndarray
) -> dict[str, np.ndarray]:
    scores = {name: read_score(table[name]) for name in named.score}
    if named.lower_is_riskier:
        return {n: np.round(1 - s, 15) if are_probabilities(s) else -s for n, s in scores.items()}
    if not named.predicted:
        for name in scores:
            _refuse_confidence(table, columns, name, scores[name], labels)
        return scores
    predicted = _read_predicted(table, columns, named.predicted)
    for name, confidence in scores.items():
        remedy = "With --predicted, a --score is the confidence in that label. Give only one."
        table[name].refuse((confidence < 0.5) | (confidence > 1), "is not from 0.5 to 1", remedy)
        return {name: np.where(predicted == 1, confidence, np.round(1 - confidence, 15))}
    return {named.predicted: predicted}


def are_probabilities(scores: np.ndarray) -> bool:
    return bool(scores.min() >= 0 and scores.max() <= 1)


def _refuse_confidence(
    table: Table, columns: Columns, name: str, scores: np.ndarray, labels: np.ndarray
) -> None:
    """Some tools write how sure they are of their answer, whichever class that is."""
    never_low = len(scores) >= 50 and 0.5 <= scores.min() < 0.6 and scores.max() <= 1
    if not never_low or labels.mean() > scores.mean() - 0.1:
        return
    looks = (
        f"{table[name].where} is never below 0.5, so it looks like the confidence in a predicted "
        "label, and not like the probability of the positive class."
    )
    truth = table[str(columns.label)]
    classes = set(map(label_key, truth.distinct()[1]))
    for other, cells in zip(table.cells.column_names, table.cells.columns, strict=True):
        column = Column(other, cells, table)
        if "pred" in other.lower() and set(map(label_key, column.distinct()[1])) == classes:
            raise InputError(looks, f"Add --predicted {quoted(other)}, or rename that column.")
    table.warnings.append(f"{looks} If it is, name that label's column with --predicted.")


def _read_predicted(table: Table, columns: Columns, name: str) -> np.ndarray:
    column = table[name]
    known = {label_key(label) for label in table[str(columns.label)].distinct()[1]}
    codes, spellings = column.distinct()
    keys = np.array([label_key(spelling) for spelling in spellings])
    if set(keys) <= {"yes", "no"} and not known & {"yes", "no"}:  # such as our own `flagged`
        return read_outcomes(column, None)
    strange = ~np.isin(keys, [*known, "yes", "no"])
    column.refuse(strange[codes], "holds a value that is no label", "Spell both columns alike.")
    return read_outcomes(column, columns.positive)
