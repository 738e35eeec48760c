"""Another model's scores or predicted labels, typed and ready to judge."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from bookstore_lab.data import splits
from bookstore_lab.files.values import (
    label_key,
    read_classes,
    read_feature,
    read_labels,
    read_outcomes,
)
from bookstore_lab.data.customers import Customers, identify
from bookstore_lab.data.history import read_order_times
from bookstore_lab.files.numbers import read_numbers
from bookstore_lab.files.reading import Source, read_table
from bookstore_lab.data.rules import Condition, apply_rule
from bookstore_lab.files.table import Column, Table
from bookstore_lab.errors import InputError, listing, quoted
from bookstore_lab.settings import Settings
from bookstore_lab.words import fold


@dataclass(frozen=True)
class Scored:
    """Rows of two classes, with each model's score for them."""

    labels: np.ndarray
    scores: dict[str, np.ndarray]
    customers: np.ndarray
    rule: np.ndarray | None = None

    def __getitem__(self, rows: np.ndarray | slice) -> "Scored":
        return Scored(
            self.labels[rows],
            {name: scores[rows] for name, scores in self.scores.items()},
            self.customers[rows],
            None if self.rule is None else self.rule[rows],
        )


@dataclass(frozen=True)
class Classified:
    """Rows of several classes, with one model's prediction for them."""

    classes: list[str]
    labels: np.ndarray
    predicted: np.ndarray
    probabilities: np.ndarray | None
    customers: np.ndarray
    texts: pd.Series | None


def read_scores_table(source: Source, settings: Settings) -> tuple[Table, list[str]]:
    """The table, and warnings about it."""
    given = [settings.score, settings.class_scores, settings.predicted]
    if not settings.label or sum(map(bool, given)) != 1:
        raise InputError(
            "evaluate needs the true label and one kind of prediction.",
            "Give --label, and one of --score, --class-scores or --predicted.",
        )
    roles = [settings.label, settings.predicted, settings.customer, settings.split]
    roles += [settings.time, settings.text, *settings.score, *settings.class_scores]
    needed = [name for name in roles if name] + [Condition.parse(c).column for c in settings.rule]
    table = read_table(source, needed, settings)
    # Predicted labels have so few values that equal rows are normal.
    return table, [] if settings.predicted else table.repeat_warnings(needed)


def has_two_classes(table: Table, settings: Settings) -> bool:
    if not settings.predicted:
        return bool(settings.score)
    spellings = table[str(settings.label)].distinct()[1] + table[settings.predicted].distinct()[1]
    return settings.positive is not None or set(map(label_key, spellings)) <= {"yes", "no"}


def two_classes(table: Table, settings: Settings) -> tuple[Scored, np.ndarray, list[str]]:
    """The rows, the part of the split that each is in, and warnings."""
    labels = read_labels(table[str(settings.label)], settings.positive)
    scores = {name: _read_score(table[name]) for name in settings.score}
    if settings.predicted:
        scores = {settings.predicted: _read_predicted(table, settings)}
    conditions = [Condition.parse(text) for text in settings.rule]
    looked_at = {c.column: read_feature(table[c.column]) for c in conditions}
    rule, warnings = apply_rule(conditions, looked_at)

    parts = None
    if settings.split:
        parts = splits.read_split(table[settings.split])
    elif settings.time and settings.split_by == "time":
        times = read_order_times(table, settings.time).view(np.int64)
        parts = splits.VALIDATION + (times >= np.quantile(times, 0.5, method="higher"))
    aside = [extra for extra in (rule, parts) if extra is not None]
    customers = _customers(table, settings, [labels, *scores.values()], aside)
    warnings += customers.warnings
    if parts is None:
        parts = splits.split_in_halves(customers, labels)
    elif settings.split:
        warnings += splits.shared_customer_warnings(customers.codes, parts)
    return Scored(labels, scores, customers.codes, rule), parts, warnings


def several_classes(table: Table, settings: Settings) -> tuple[Classified, list[str]]:
    truth = table[str(settings.label)]
    labels, probabilities = read_classes(truth), None
    if settings.predicted:
        guesses = read_classes(table[settings.predicted])
        by_key = {fold(name): name for name in [*guesses.categories, *labels.categories]}
        if len(by_key) == len(guesses.categories) + len(labels.categories):
            raise InputError(
                f"{truth.where} shares no value with {quoted(settings.predicted)}.",
                "Spell the classes alike in both or, for two classes, give --positive or --score.",
            )
        classes = [by_key[key] for key in sorted(by_key)]
        predicted = _positions(guesses, classes)
    else:
        classes = _class_names(settings.class_scores, labels)
        probabilities = np.column_stack([_read_score(table[c]) for c in settings.class_scores])
        predicted = probabilities.argmax(axis=1)
    positions = _positions(labels, classes)
    truth.refuse(
        positions < 0,
        "names a class with no column of scores",
        f"Name one column after each class in --class-scores; it has {listing(classes)}.",
    )
    if len(labels.categories) < 2:
        raise InputError(f"{truth.where} holds only one class.", "At least two are needed.")

    texts = table[settings.text].text().to_pandas() if settings.text else None
    content = [positions, predicted, *([] if probabilities is None else probabilities.T)]
    content += [] if texts is None else [texts]
    customers = _customers(table, settings, content)
    order = np.argsort(identify(None, content, len(table)).codes)
    rows = Classified(
        classes,
        positions[order],
        predicted[order],
        None if probabilities is None else probabilities[order],
        customers.codes[order],
        None if texts is None else texts.take(order),
    )
    return rows, customers.warnings


def _customers(table: Table, settings: Settings, content: list, aside: Sequence = ()) -> Customers:
    who = table[settings.customer] if settings.customer else None
    return identify(who, content, len(table), aside)


def _read_score(column: Column) -> np.ndarray:
    remedy = "Give every row a score, or remove the row."
    scores = read_numbers(column, remedy)
    column.refuse(np.isnan(scores), "is empty or NaN", remedy)
    return scores


def _read_predicted(table: Table, settings: Settings) -> np.ndarray:
    column = table[str(settings.predicted)]
    known = {label_key(name) for name in table[str(settings.label)].distinct()[1]}
    codes, spellings = column.distinct()
    keys = np.array([label_key(name) for name in spellings])
    if set(keys) <= {"yes", "no"} and not known & {"yes", "no"}:  # such as our own `flagged`
        return read_outcomes(column, None)
    strange = ~np.isin(keys, [*known, "yes", "no"])
    column.refuse(strange[codes], "holds a value that is no label", "Spell both columns alike.")
    return read_outcomes(column, settings.positive)


def _class_names(columns: tuple[str, ...], labels: pd.Categorical) -> list[str]:
    """The class of each column. Columns may share a prefix, as in p_cat and p_dog."""
    spelled = {fold(name): name for name in labels.categories}
    cuts = [cut for cut in range(len(columns[0])) if len({name[:cut] for name in columns}) == 1]
    cut = max(cuts, key=lambda cut: sum(fold(name[cut:]) in spelled for name in columns))
    classes = [spelled.get(fold(name[cut:]), name[cut:]) for name in columns]
    if len(set(classes)) < max(2, len(columns)):
        raise InputError(
            f"--class-scores names {listing([quoted(name) for name in columns])}.",
            "Give one column for each class, or use --score for two classes.",
        )
    return classes


def _positions(values: pd.Categorical, classes: list[str]) -> np.ndarray:
    position = {fold(name): position for position, name in enumerate(classes)}
    return np.array([position.get(fold(name), -1) for name in values.categories])[values.codes]
