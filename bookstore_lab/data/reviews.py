"""Reviews, typed and split. Equal texts stay on one side."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa

from bookstore_lab import progress
from bookstore_lab.data import split_plan
from bookstore_lab.data.classified import Classified, in_natural_order
from bookstore_lab.data.features import read_features, refuse_roles_as_features
from bookstore_lab.data.groups import Groups, hash_rows, identify
from bookstore_lab.data.outcomes import read_row_times
from bookstore_lab.data.split_plan import LEFT_OUT, Split
from bookstore_lab.data.splits import TEST, TRAIN, VALIDATION
from bookstore_lab.data.texts import Texts, join_equal_texts, read_texts
from bookstore_lab.errors import InputError, listing, quoted
from bookstore_lab.files.reading import Source, read_table
from bookstore_lab.files.table import Table
from bookstore_lab.files.values import read_classes
from bookstore_lab.options import Study


@dataclass(frozen=True)
class Reviews:
    """Sorted by a hash of their content, so that the order of the file never matters."""

    table: Table
    positions: np.ndarray  # where each review stands in the table
    inputs: pd.DataFrame  # the text, then any features
    kinds: dict[str, str]  # each feature's: number, time or category
    wording: np.ndarray  # Texts with the same words have the same number.
    labels: np.ndarray
    classes: list[str]
    groups: Groups  # what is split and resampled whole
    split: Split
    warnings: list[str]

    def part(self, *parts: int) -> np.ndarray:
        """The numbers of the rows in those parts of the split."""
        return np.flatnonzero(np.isin(self.split.parts, parts))

    def unseen(self, rows: np.ndarray, taught: np.ndarray) -> np.ndarray:
        """Those of `rows` whose text is not among the rows `taught`."""
        return rows[~np.isin(self.wording[rows], self.wording[taught])]

    def with_scores(self, rows: np.ndarray, probabilities: np.ndarray) -> Classified:
        return Classified(
            self.classes,
            self.labels[rows],
            probabilities.argmax(axis=1),
            probabilities.max(axis=1),
            probabilities,
            self.groups.codes[rows],
            self.inputs.iloc[rows, 0].to_numpy(),
        )


def load_reviews(source: Source, study: Study) -> Reviews:
    columns = study.columns
    refuse_roles_as_features(columns, study.plan)
    roles = [columns.text, columns.label, columns.customer, columns.time, study.plan.split]
    table = read_table(source, [n for n in [*roles, *columns.all_features] if n], study.file_format)
    progress.report("Finding the words")
    labels = in_natural_order(read_classes(table[str(columns.label)]))
    texts = read_texts(table[str(columns.text)])
    if not texts.usable.any():
        raise InputError(
            f"{table[str(columns.text)].where} has no usable word in any row.",
            "Name the column of reviews with --text.",
        )
    inputs, kinds = read_features(table, columns.all_features, columns.categorical)
    features = [values for _, values in inputs.items()]
    inputs.insert(0, columns.text, pd.Series(texts.raw, dtype=object))

    groups = Groups(texts.wording, pa.array(texts.wordings), np.zeros(0, dtype=np.uint64))
    content = hash_rows([groups.fractions(0), labels.codes])
    whole = hash_rows([content, *features])
    if columns.customer:
        who = table[columns.customer]
        customers = identify(who, content, columns.no_customer, columns.allow_customer, whole)
        groups = join_equal_texts(customers, texts)
    split = _split(table, study, groups, texts)

    # The last key leads. Features only break ties, so adding one lists the same mistakes.
    spelling = pd.factorize(texts.raw, sort=True)[0]
    order = np.lexsort([whole, spelling, split.parts, groups.codes, content])
    order = order[split.parts[order] != LEFT_OUT]
    warnings = table.warnings + groups.warnings + split.warnings
    warnings += split_plan.shared_customer_warnings(split, groups) if columns.customer else []
    labels = labels[order].remove_unused_categories()
    split = replace(split, parts=split.parts[order])
    return Reviews(
        table,
        order,
        inputs.take(order).reset_index(drop=True),
        kinds,
        texts.wording[order],
        labels.codes.astype(np.int64),
        labels.categories.tolist(),
        groups.take(order),
        split,
        list(dict.fromkeys(warnings + _class_warnings(labels, split))),
    )


def _split(table: Table, study: Study, groups: Groups, texts: Texts) -> Split:
    given = table[study.plan.split] if study.plan.split else None
    times = read_row_times(table, study.columns.time) if study.columns.time else None
    split = split_plan.make_split(study.plan, groups, given=given, times=times, preset=study.preset)
    if split.by == "customer" and not study.columns.customer:
        split.by = "text"
    # `predict` leaves such a text unclassified, so it neither teaches nor tests.
    split.leave_out(~texts.usable, "the text has no usable word")
    if not given:  # The test rows that a user names are kept, since others may report on them.
        taught = texts.wording[np.isin(split.parts, (TRAIN, VALIDATION))]
        seen = (split.parts == TEST) & np.isin(texts.wording, taught)
        split.leave_out(seen, "a test row's text also stands among the training rows")
    return split


def _class_warnings(labels: pd.Categorical, split: Split) -> list[str]:
    total = np.bincount(labels.codes)
    tested = np.bincount(labels.codes[split.parts == TEST], minlength=len(total))
    if np.count_nonzero(total - tested) < 2 or not tested.any():
        problem = (
            f"The split leaves {tested.sum():,} test rows, and {(total - tested).sum():,} "
            f"training rows of {np.count_nonzero(total - tested)} class(es)."
        )
        raise InputError(
            " ".join([problem, *split.warnings]),
            "A model needs more than one class to learn from, and some rows to be tested on.",
        )
    problems = {
        "Classes with only one example": total == 1,
        "Classes only in the test rows, which the model can never predict": tested == total,
        "Classes with no test row, left out of macro accuracy": tested == 0,
    }
    return [
        f"{problem}: {listing([quoted(name) for name in labels.categories[affected]], 20)}."
        for problem, affected in problems.items()
        if affected.any()
    ]
