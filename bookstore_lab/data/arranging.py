"""The steps that orders and scores share: who each row is, and which part of the split it joins."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from bookstore_lab.data import split_plan
from bookstore_lab.data.groups import Groups, hash_rows, identify
from bookstore_lab.data.outcomes import OutcomeTimes
from bookstore_lab.data.rows import Rows
from bookstore_lab.data.split_plan import Split
from bookstore_lab.files.table import Table
from bookstore_lab.files.times import on_the_clock
from bookstore_lab.options import Columns, SplitPlan, Study


@dataclass(frozen=True)
class Identity:
    customers: Groups
    content: np.ndarray  # a hash of the label and of what the model sees
    whole: np.ndarray  # a hash of that, and of the rule, the costs, the time and the split

    @classmethod
    def of(
        cls,
        table: Table,
        columns: Columns,
        plan: SplitPlan,
        seen: list[object],
        others: pd.DataFrame,
        times: np.ndarray | None,
    ) -> "Identity":
        """The `others` only tell equal rows apart, so another rule cannot move the split."""
        rest: list[object] = [
            values for _, values in others.items() if (values != values.iloc[0]).any()
        ]
        rest += [] if times is None else [times]
        rest += [split_plan.read_parts(table[plan.split])] if plan.split else []
        content = hash_rows(seen)
        whole = hash_rows([content, *rest])
        who = table[columns.customer] if columns.customer else None
        customers = identify(who, content, columns.no_customer, columns.allow_customer, whole)
        table.warnings.extend(customers.warnings)
        return cls(customers, content, whole)


@dataclass(frozen=True)
class Arranged:
    """Sorted by part, and within it by a hash, so that the order of the file never matters."""

    rows: Rows
    groups: Groups
    split: Split
    hashes: np.ndarray  # of each row's content, without its customer's id


def _with_copies(customers: Groups, copies: np.ndarray | None) -> Groups:
    """If copies would chain most customers into one group, the test leaves them out instead."""
    if copies is None:
        return customers
    joined = customers.joined_by(copies)
    largest, before = (np.bincount(groups.codes).max() for groups in (joined, customers))
    return customers if len(customers.ids) and largest > before + 0.2 * len(copies) else joined


def arrange(
    table: Table,
    rows: Rows,
    identity: Identity,
    copies: np.ndarray | None,
    known: OutcomeTimes | None,
    study: Study,
    fits: bool = True,
) -> Arranged:
    plan, capacity = study.plan, study.goal.capacity
    groups = _with_copies(identity.customers, copies)
    given = table[plan.split] if plan.split else None
    split = split_plan.make_split(
        plan, groups, given=given, times=rows.times, outcomes=known, preset=study.preset, fits=fits
    )
    table.warnings.extend(split_plan.mind_copies(split, copies, rows.labels) + split.warnings)
    if fits:
        table.warnings.extend(split_plan.shared_customer_warnings(split, groups))
    labels = split_plan.labels_at_the_cut(split, rows.labels, known)
    if capacity and capacity.period and rows.times is not None:
        rows = replace(rows, times=on_the_clock(table[str(study.columns.time)], rows.times))
    hashes = hash_rows([identity.content, groups.codes])
    order = split_plan.in_order_of_parts(split, hashes, identity.whole)
    return Arranged(
        replace(rows, labels=labels, groups=groups.codes).take(order),
        groups.take(order),
        replace(split, parts=split.parts[order]),
        identity.whole[order],
    )
