"""Orders, typed and split, with their history. Generated rows and files both come this way."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from bookstore_lab import progress
from bookstore_lab.data import outcomes
from bookstore_lab.data.arranging import Identity, arrange
from bookstore_lab.data.copies import find_copies, is_continuous
from bookstore_lab.data.features import read_cost_columns, read_features, refuse_roles_as_features
from bookstore_lab.data.groups import Groups
from bookstore_lab.data.history_columns import Timeline, count_history, history_to_count
from bookstore_lab.data.line_items import without_further_lines
from bookstore_lab.data.rows import Rows
from bookstore_lab.data.rules import Rule
from bookstore_lab.data.split_plan import Split
from bookstore_lab.errors import InputError
from bookstore_lab.files.format import FileFormat
from bookstore_lab.files.reading import Source, path_of, read_table
from bookstore_lab.files.table import Table
from bookstore_lab.options import HISTORY_FEATURES, Columns, Study


@dataclass(frozen=True)
class Orders:
    """The rows are sorted by part: training first, and the test last."""

    rows: Rows
    groups: Groups
    split: Split
    kinds: dict[str, str]  # each feature's: number, time or category
    rule: Rule
    counted: list[str]  # the history features that were counted, and not read
    columns: Columns  # as a saved model remembers them, like the next three
    spelling: FileFormat
    timeline: Timeline | None
    wait_days: float | None  # how long an outcome takes
    source: Path | None
    warnings: list[str]

    def part(self, first: int, last: int | None = None) -> Rows:
        """The rows of one part of the split, or of the parts from `first` to `last`."""
        ends = np.searchsorted(self.split.parts, [first, (first if last is None else last) + 1])
        return self.rows.take(slice(*ends.tolist()))

    def features(self, rows: Rows) -> pd.DataFrame:
        return rows.columns[list(self.kinds)]


def load_orders(source: Source, study: Study) -> Orders:
    rule = Rule.parse(study.goal.rule)
    features = study.columns.all_features
    names = list(dict.fromkeys([*features, *rule.columns]))
    table, columns = _read_table(source, study, names)

    # What each row says, and what its customer's past says.
    progress.report("Checking the columns")
    counted = history_to_count(table, columns, names)
    read = [name for name in names if name not in counted]
    frame, kinds = read_features(table, read, columns.categorical)
    table, frame = without_further_lines(table, frame, columns)
    frame = frame.assign(**read_cost_columns(table, study.goal.costs))
    labels = outcomes.read_known_labels(table, columns)
    times = outcomes.read_row_times(table, columns.time) if columns.time else None
    known = None if times is None else outcomes.read_outcome_times(table, columns, labels, times)

    seen = frame[[name for name in features if name in read]]
    content = [labels, *(values for _, values in seen.items())]
    identity = Identity.of(
        table, columns, study.plan, content, frame.drop(columns=list(seen)), times
    )
    customers = identity.customers.codes
    frame = frame.assign(**count_history(table, columns, counted, customers, times, known))
    rule = rule.checked(frame, table, [name for name in kinds if kinds[name] == "time"])
    rows = Rows(labels, customers, frame, times, rule.flags(frame) if rule else None)

    # Which rows teach, and which judge. The preset keeps the post's split as it is.
    by_features = len(seen.columns) > 1 or any(is_continuous(seen[name]) for name in seen)
    ignored = [columns.label, study.plan.split]
    copies = None if study.preset else find_copies(seen, labels, table, ignored, by_features)
    arranged = arrange(table, rows, identity, copies, known, study)
    negative = str(table[str(columns.label)].cells[int(labels.argmin())])
    return Orders(
        arranged.rows,
        arranged.groups,
        arranged.split,
        {name: kinds.get(name, "number") for name in features},
        rule,
        [name for name in counted if name in features],
        replace(columns, negative=negative),
        table.spelling(),
        None if times is None else Timeline.of(times),
        known.wait_days if known else None,
        path_of(source),
        list(dict.fromkeys(table.warnings)),
    )


def _read_table(source: Source, study: Study, names: list[str]) -> tuple[Table, Columns]:
    columns = study.columns
    if not columns.all_features:
        raise InputError(
            "No features are named.",
            "List them with --features, or as `features` in the --config file. With a --config "
            "file, the bookstore's columns do not apply.",
        )
    refuse_roles_as_features(columns, study.plan)
    roles = [columns.label, columns.customer, columns.time, study.plan.split]
    needed = [n for n in [*roles, *names, *study.goal.costs.columns] if n]
    table = read_table(source, [n for n in needed if n not in HISTORY_FEATURES], study.file_format)
    if outcomes.label_is_a_time(table, columns):
        return table, replace(columns, outcome_time=columns.label)
    if columns.outcome_time and columns.outcome_delay is None and not study.preset:
        # The series' own file lacks the bookstore's outcome column, so only a preset may miss it.
        table.require([] if columns.outcome_time == "CancelledAtUtc" else [columns.outcome_time])
    return table, columns
