"""The result of `cancel`, and of `evaluate` on two classes."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from bookstore_lab.decisions.costs import RowCosts
from bookstore_lab.decisions.routing import Routing
from bookstore_lab.decisions.verdict import Verdict
from bookstore_lab.decisions.what_if import Scenario
from bookstore_lab.metrics.bootstrap import Range
from bookstore_lab.metrics.calibration import Band
from bookstore_lab.metrics.counts import Counts
from bookstore_lab.models.order_model import OrderModel
from bookstore_lab.options import Goal
from bookstore_lab.results.base import Result, SplitSize


@dataclass(frozen=True)
class Setup:
    """What was asked, and on which rows each figure was measured."""

    label: str
    positive: str | None
    features: tuple[str, ...]  # empty where the scores came from elsewhere
    goal: Goal
    rule: str | None
    draws: int
    split_by: str  # "customer", "row", "time" or "column"
    resampled: str  # "customers" or "rows"
    ranked_on: str  # the rows of ROC-AUC and calibration: "test" or "all rows"
    chosen_on: str  # the rows of the sweep: "validation", "out of fold" or "all rows"
    judged_on: str = "test"  # the rows of the decision
    preset: bool = False  # the post's method
    post_models: bool = False  # the preset, with the post's own two models
    labels_only: bool = False  # predicted labels, with no scores
    details: bool = False  # whether to show the teaching tables


class Point(NamedTuple):
    threshold: float
    counts: Counts


class Slice(NamedTuple):
    """Training rows that share a value."""

    name: str
    rows: int
    positives: int


@dataclass(frozen=True)
class ModelReport:
    metrics: dict[str, float | None]
    intervals: dict[str, Range]
    at_half: Counts
    calibration: tuple[Band, ...] | None  # None if the scores are not probabilities
    curve: tuple[Point, ...]  # enough points to draw ROC and precision-recall
    histogram: tuple[Band, ...] = ()  # narrow bands of equal width, to draw the scores by class

    @property
    def roc_auc(self) -> float | None:
        return self.metrics["roc_auc"]

    @property
    def pr_auc(self) -> float | None:
        return self.metrics["pr_auc"]


class Difference(NamedTuple):
    """The first model's metric minus the second's, on the same draws."""

    first: str
    second: str
    metric: str
    range: Range


@dataclass(frozen=True)
class Choice:
    """What was settled without the rows that are judged."""

    model: str
    reason: str | None  # "roc_auc" or "cost": on what it beat the other models
    threshold: float | None
    by_calibration: bool  # whether the threshold is the break-even risk, and not the cheapest seen
    sweep: tuple[Point, ...]
    near_best: tuple[float, float] | None  # thresholds that these rows cannot tell from the best
    rule: Counts | None  # the rule, on the rows of the sweep

    @property
    def counts(self) -> Counts:
        """At the threshold, where there is one."""
        return next(point.counts for point in self.sweep if point.threshold == self.threshold)


@dataclass(frozen=True)
class Decision:
    model: str
    threshold: float | None  # None where no one threshold gives the decision
    counts: Counts
    customers: int  # how many the savings' intervals rest on
    fold_thresholds: tuple[float, float] | None = None  # the lowest and highest, if they differ


class GainPoint(NamedTuple):
    rows: int  # acted on
    gain: float  # over flagging nobody; with no costs, the positives caught


@dataclass(frozen=True, repr=False)
class BinaryResult(Result):
    setup: Setup
    splits: dict[str, SplitSize]
    models: dict[str, ModelReport]
    differences: tuple[Difference, ...]
    draws_left_out: int
    baselines: dict[str, Counts]
    flat_costs: RowCosts | None  # None if there are no costs, or if they differ by row
    warnings: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    left_out: dict[str, int] = field(default_factory=dict)  # rows, by reason
    source: Path | None = None  # the file that was read
    # Where a decision was made
    choice: Choice | None = None
    decision: Decision | None = None
    savings: dict[str, Range] = field(default_factory=dict)  # each baseline's cost minus ours
    verdict: Verdict | None = None
    found_rule: str | None = None
    routing: Routing | None = None
    gain_curves: dict[str, tuple[GainPoint, ...]] = field(default_factory=dict)  # model, biggest
    what_if: Callable[[], list[Scenario]] | None = (
        None  # Only a page needs it, so it is not run yet.
    )
    # Where the models were fitted here
    seed: int | None = None  # of generated data
    estimators: dict[str, Any] = field(default_factory=dict)  # the fitted pipelines
    slices: tuple[Slice, ...] = ()
    weights: dict[str, float] = field(default_factory=dict)  # the logistic model's, by name
    importance: dict[str, float] = field(default_factory=dict)
    cross_validation: dict[str, dict[str, list[float]]] | None = None  # model, metric, fold
    model: OrderModel | None = None

    @property
    def leader(self) -> str:
        return self.choice.model if self.choice else next(iter(self.models))
