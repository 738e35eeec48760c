"""Orders, typed and split, with their history. Generated rows and files both come this way."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from bookstore_lab import progress
from bookstore_lab.data import outcomes, split_plan
from bookstore_lab.data.copies import find_copies, is_continuous
from bookstore_lab.data.features import read_cost_columns, read_features, refuse_roles_as_features
from bookstore_lab.data.groups import Groups, hash_rows, identify
from bookstore_lab.data.history_columns import Timeline, count_history, history_to_count
from bookstore_lab.data.line_items import without_further_lines
from bookstore_lab.data.rows import Rows
from bookstore_lab.data.rules import Rule
from bookstore_lab.data.split_plan import Split
from bookstore_lab.errors import InputError
from bookstore_lab.files.format import FileFormat
from bookstore_lab.files.reading import Source, read_table
from bookstore_lab.files.table import Table
from bookstore_lab.options import HISTORY_FEATURES, Columns, Study


@dataclass(frozen=True)
class Orders:
    """Sorted by part, and within it by a hash, so that the order of the file never matters."""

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
    content = hash_rows([labels, *(values for _, values in seen.items())])
    others = [frame[name] for name in frame if name not in seen]
    others += [times] if times is not None else []
    others += [split_plan.read_parts(table[study.plan.split])] if study.plan.split else []
    whole = hash_rows([content, *others])
    who = table[columns.customer] if columns.customer else None
    groups = identify(who, content, columns.no_customer, columns.allow_customer, whole)
    frame = frame.assign(**count_history(table, columns, counted, groups.codes, times, known))

    # Which rows teach, and which judge. The preset keeps the post's split as it is.
    ignored = [name for name in (columns.label, study.plan.split) if name]
    by_features = len(seen.columns) > 1 or any(is_continuous(seen[name]) for name in seen)
    copies = None if study.preset else find_copies(seen, labels, table, ignored, by_features)
    groups = groups if copies is None else groups.joined_by(copies)
    given = table[study.plan.split] if study.plan.split else None
    split = split_plan.make_split(
        study.plan, groups, given=given, times=times, outcomes=known, preset=study.preset
    )
    warnings = groups.warnings + split_plan.mind_copies(split, copies, labels)
    warnings += split.warnings + split_plan.shared_customer_warnings(split, groups)

    rule = rule.checked(frame, table, [name for name in kinds if kinds[name] == "time"])
    negative = str(table[str(columns.label)].cells[int(labels.argmin())])
    labels = split_plan.labels_at_the_cut(split, labels, known)
    rows = Rows(labels, groups.codes, frame, times, rule.flags(frame) if rule else None)
    order = split_plan.in_order_of_parts(split, hash_rows([content, groups.codes]), whole)
    return Orders(
        rows.take(order),
        groups.take(order),
        replace(split, parts=split.parts[order]),
        {name: kinds.get(name, "number") for name in features},
        rule,
        [name for name in counted if name in features],
        replace(columns, negative=negative),
        table.spelling(),
        None if times is None else Timeline.of(times),
        known.wait_days if known else None,
        list(dict.fromkeys(table.warnings + warnings)),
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
