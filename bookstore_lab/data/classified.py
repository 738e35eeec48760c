"""Another model's predictions of several classes, typed and ready to judge."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from os.path import commonprefix

import numpy as np
import pandas as pd

from bookstore_lab.data import split_plan
from bookstore_lab.data.groups import hash_rows, identify
from bookstore_lab.data.outcomes import read_row_times
from bookstore_lab.data.scores import read_score
from bookstore_lab.data.split_plan import Split
from bookstore_lab.data.texts import join_equal_texts, read_texts
from bookstore_lab.errors import InputError, listing, quoted
from bookstore_lab.files.table import Column, Table
from bookstore_lab.files.values import read_classes
from bookstore_lab.options import ScoreColumns, Study
from bookstore_lab.words import fold, match_names


@dataclass(frozen=True)
class Classified:
    """Rows of several classes, with one model's prediction. A class is a place in `classes`."""

    classes: list[str]
    labels: np.ndarray
    predicted: np.ndarray
    scores: np.ndarray | None  # how sure the model is of its prediction
    probabilities: np.ndarray | None  # rows x classes
    groups: np.ndarray  # Rows with the same number share a customer or a text.
    texts: np.ndarray | None

    @property
    def right(self) -> np.ndarray:
        return self.labels == self.predicted

    def take(self, rows: np.ndarray) -> "Classified":
        arrays = self.labels, self.predicted, self.scores, self.probabilities, self.groups
        taken: list = [None if array is None else array[rows] for array in (*arrays, self.texts)]
        return Classified(self.classes, *taken)


@dataclass(frozen=True)
class ClassifiedFile:
    """Sorted by part, and within it by a hash, so that the order of the file never matters."""

    rows: Classified
    split: Split
    hashes: np.ndarray  # of each row's content, without its customer's id
    warnings: list[str]


def load_classified(table: Table, study: Study, named: ScoreColumns) -> ClassifiedFile:
    columns, plan = study.columns, study.plan
    rows = _read_predictions(table, str(columns.label), named)
    texts = read_texts(table[columns.text]) if columns.text else None
    given = table[plan.split] if plan.split else None
    times = read_row_times(table, columns.time) if columns.time else None

    parts = split_plan.read_parts(given) if given else None
    values = [rows.labels, rows.predicted, rows.scores, texts.raw if texts else None, times, parts]
    values += [] if rows.probabilities is None else list(rows.probabilities.T)
    content = hash_rows(column for column in values if column is not None)
    who = table[columns.customer] if columns.customer else None
    groups = identify(who, content, columns.no_customer, columns.allow_customer)
    groups = join_equal_texts(groups, texts) if texts else groups

    if not (study.goal.min_precision or plan.split_by):  # Nothing is chosen, so all rows can judge.
        plan = replace(plan, split_by="customer")
    split = split_plan.make_split(plan, groups, given=given, times=times, fits=False)
    order = split_plan.in_order_of_parts(split, content, content)
    rows = replace(rows, groups=groups.codes, texts=texts.raw if texts else None)
    warnings = list(dict.fromkeys(table.warnings + groups.warnings + split.warnings))
    split = replace(split, parts=split.parts[order])
    return ClassifiedFile(rows.take(order), split, content[order], warnings)


def _read_predictions(table: Table, label: str, named: ScoreColumns) -> Classified:
    truth = table[label]
    labels, scores, probabilities = read_classes(truth), None, None
    if len(labels.categories) < 2:
        raise InputError(f"{truth.where} holds only one class.", "At least two are needed.")
    if named.predicted:
        guesses = read_classes(table[named.predicted])
        classes = _classes_of_both(truth, labels, guesses, named.predicted)
        predicted = _positions(guesses, classes)
        scores = read_score(table[named.score[0]]) if named.score else None
    else:
        classes = _classes_of_columns(named.class_scores, list(labels.categories))
        probabilities = np.column_stack([read_score(table[name]) for name in named.class_scores])
        predicted, scores = probabilities.argmax(axis=1), probabilities.max(axis=1)
    positions = _positions(labels, classes)
    truth.refuse(
        positions < 0,
        "names a class with no column of scores",
        f"Name one column after each class in --class-scores; it has {listing(classes)}.",
    )
    return Classified(classes, positions, predicted, scores, probabilities, positions[:0], None)


def _classes_of_both(
    truth: Column, labels: pd.Categorical, guesses: pd.Categorical, predicted: str
) -> list[str]:
    known, guessed = list(labels.categories), list(guesses.categories)
    found = match_names(guessed, known)
    if max(found) < 0:
        raise InputError(
            f"{truth.where} shares no value with {quoted(predicted)}.",
            "Spell the classes alike in both or, for two classes, give --positive or --score.",
        )
    pairs = [(name, known[k]) for name, k in zip(guessed, found, strict=True) if k >= 0]
    if merged := [f"{quoted(a)} as {quoted(b)}" for a, b in pairs if a != b]:
        truth.table[predicted].warn(f"spells some classes differently. We read {listing(merged)}.")
    unknown = [name for name, k in zip(guessed, found, strict=True) if k < 0]
    return sorted(known + unknown, key=_natural_key)


def _classes_of_columns(columns: Sequence[str], known: list[str]) -> list[str]:
    """The class of each column. Columns may share a start and an end, as in `p (cat)`."""
    start, end = (len(commonprefix([name[::step] for name in columns])) for step in (1, -1))  # noqa: RUF071
    readings = (
        [name[first : len(name) - last] for name in columns]
        for first in range(start + 1)
        for last in range(end + 1)
    )
    names = max(readings, key=lambda names: len(set(match_names(names, known)) - {-1}))
    found = match_names(names, known)
    classes = [known[k] if k >= 0 else name for name, k in zip(names, found, strict=True)]
    if len(set(classes)) < max(2, len(columns)):
        raise InputError(
            f"--class-scores names {listing([quoted(name) for name in columns])}.",
            "Give one column for each class, or use --score for two classes.",
        )
    return classes


def _positions(values: pd.Categorical, classes: list[str]) -> np.ndarray:
    return np.array(match_names(list(values.categories), classes))[values.codes]


def in_natural_order(labels: pd.Categorical) -> pd.Categorical:
    return labels.reorder_categories(sorted(labels.categories, key=_natural_key))


def _natural_key(name: str) -> tuple[list[str | float], str]:
    """Numbers sort by their value: -1, 2, 10, and "level 2" before "level 10"."""
    pieces = re.split(r"((?:^-)?\d+(?:\.\d+)?)", fold(name))
    return [float(piece) if n % 2 else piece for n, piece in enumerate(pieces)], name
