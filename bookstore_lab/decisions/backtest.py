"""Trying a decision, and its baselines, on rows that had no say in it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from bookstore_lab.data.rows import Positions, Rows
from bookstore_lab.data.rules import Rule
from bookstore_lab.data.split_plan import time_blocks
from bookstore_lab.decisions import baselines
from bookstore_lab.decisions.capacity import Queue
from bookstore_lab.decisions.choosing import Chooser
from bookstore_lab.decisions.costs import RowCosts
from bookstore_lab.decisions.policy import Policy
from bookstore_lab.decisions.rule_search import find_rule
from bookstore_lab.metrics.bootstrap import Range, Resampler
from bookstore_lab.metrics.counts import Counts
from bookstore_lab.metrics.totals import PERIODS, Totals
from bookstore_lab.options import Goal


class Round(NamedTuple):
    """A chooser, and the test rows that it decides on. It has seen none of them."""

    chooser: Chooser
    judged: Positions


@dataclass
class Backtest:
    """With a validation set there is one round. With cross-fitting, there is one for each fold."""

    test: Rows
    rounds: list[Round]
    goal: Goal
    draws: int
    is_future: bool = False  # whether the test rows come after the others in time
    searchable: dict[str, str] = field(default_factory=dict)  # columns for a rule, by kind

    @cached_property
    def costs(self) -> RowCosts | None:
        return RowCosts.of(self.goal.costs, self.test.columns)

    @cached_property
    def policies(self) -> list[Policy]:
        return [one.chooser.policy() for one in self.rounds]

    @cached_property
    def wishes(self) -> tuple[np.ndarray, np.ndarray]:
        """Which rows the model would flag if there were no capacity, and each row's priority."""
        wanted, priority = np.zeros(len(self.test), bool), np.zeros(len(self.test))
        for policy, (_, rows) in zip(self.policies, self.rounds, strict=True):
            wishes = policy.wishes(
                self.test.scores[policy.model][rows], self.test.columns.iloc[rows]
            )
            wanted[rows], priority[rows] = wishes.wanted, wishes.priority
        if self.policies[0].threshold is not None:
            priority = self.priority_by_score([policy.model for policy in self.policies])
        return wanted, priority

    def priority_by_score(self, models: list[str]) -> np.ndarray:
        """Given each round's model. The scores of different models are compared by their ranks."""
        if len(set(models)) == 1:
            return self.test.scores[models[0]]
        priority = np.zeros(len(self.test))
        for model, (_, rows) in zip(models, self.rounds, strict=True):
            priority[rows] = pd.Series(self.test.scores[model]).rank().to_numpy()[rows]
        return priority

    @cached_property
    def queue(self) -> Queue:
        return Queue(*self.wishes, self.goal.capacity, self.test.times, self.test.positions)

    @cached_property
    def flagged(self) -> np.ndarray:
        return self.queue.served() if self.goal.capacity else self.wishes[0]

    @cached_property
    def found_rules(self) -> list[Rule | None]:
        return [find_rule(one.chooser.rows, self.searchable, self.goal) for one in self.rounds]

    @cached_property
    def baselines(self) -> dict[str, np.ndarray]:
        """For each baseline, whether it flags each row, or with what probability."""
        test, sizes, capacity = self.test, baselines.size_of(self.costs), self.goal.capacity
        wanted = {} if test.rule is None else {"rule": test.rule}
        if sizes is not None and self.rounds:
            wanted["biggest"] = biggest = np.zeros(len(test), bool)
            for chooser, rows in self.rounds:
                biggest[rows] = sizes[rows] >= baselines.smallest_worth_flagging(
                    chooser.rows, chooser.costs
                )
        if self.searchable and self.costs and all(self.found_rules):
            wanted["found_rule"] = found = np.zeros(len(test), bool)
            for rule, (_, rows) in zip(self.found_rules, self.rounds, strict=True):
                found[rows] = rule.flags(test.columns.iloc[rows]) if rule else False
        flags = {n: baselines.within_capacity(w, sizes, capacity, test) for n, w in wanted.items()}
        everybody = baselines.within_capacity(np.ones(len(test), bool), None, capacity, test)
        return flags | {"nobody": np.zeros(len(test), bool), "everybody": everybody}

    @cached_property
    def resampler(self) -> Resampler:
        return Resampler(self.test.groups, self.draws)

    @cached_property
    def totals(self) -> Totals:
        times = self.test.times if self.is_future else None
        return Totals(self.resampler, None if times is None else time_blocks(times, PERIODS))

    def counts(self, flagged: np.ndarray, rows: Rows | None = None) -> Counts:
        """The confusion matrix and its cost, on the test rows unless others are given."""
        labels = (self.test if rows is None else rows).labels
        costs = self.costs if rows is None else RowCosts.of(self.goal.costs, rows.columns)
        return Counts.of(labels, flagged, costs.total(labels, flagged) if costs else None)

    def saved_by_row(self, baseline: str) -> np.ndarray:
        assert self.costs
        return (self.flagged.astype(float) - self.baselines[baseline]) * self.costs.gain(
            self.test.labels
        )

    def savings(self) -> dict[str, Range]:
        """Each baseline's cost minus the model's. All are resampled with the same draws."""
        if self.costs is None:
            return {}
        ours, savings = self.counts(self.flagged).cost or 0, {}
        for name, flags in self.baselines.items():
            drawn = self.totals.range_of(self.saved_by_row(name))
            savings[name] = Range((self.counts(flags).cost or 0) - ours, drawn.low, drawn.high)
        return savings
