"""Frozen records of what an experiment found. Every view is drawn from these alone."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import numpy as np
import pandas as pd

from bookstore_lab.files.table import Table
from bookstore_lab.metrics.bootstrap import Range
from bookstore_lab.metrics.calibration import Band
from bookstore_lab.metrics.counts import Counts
from bookstore_lab.metrics.multiclass import Confusion
from bookstore_lab.models.saved import OrderModel, TopicModel
from bookstore_lab.settings import Settings


class Result:
    """Readable in a notebook. The API hands in the views, so that records import no renderer."""

    views: ClassVar[dict[str, Callable[[Any], Any]]] = {}

    def __repr__(self) -> str:
        return self.views.get("text", object.__repr__)(self)

    def _repr_html_(self) -> str | None:
        return self.views["html"](self) if self.views else None


class SplitSize(NamedTuple):
    rows: int
    positives: int | None = None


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
    calibration: tuple[Band, ...] | None
    curve: tuple[Point, ...]  # enough points to draw ROC and precision-recall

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
    """What was settled before the test rows were looked at."""

    model: str
    reason: str | None  # "roc_auc" or "cost": on what it beat the other models in validation
    threshold: float | None
    sweep: tuple[Point, ...]
    near_best: tuple[float, float] | None  # thresholds that cost about the same
    rule: Counts | None  # the rule, on the rows of the sweep

    @property
    def counts(self) -> Counts:
        """At the threshold, where there is one."""
        return next(point.counts for point in self.sweep if point.threshold == self.threshold)


@dataclass(frozen=True)
class Decision:
    model: str
    threshold: float | None  # None for predicted labels, which need none
    counts: Counts
    customers: int  # how many the savings' intervals rest on


@dataclass(frozen=True, repr=False)
class BinaryResult(Result):
    settings: Settings
    splits: dict[str, SplitSize]
    models: dict[str, ModelReport]
    differences: tuple[Difference, ...]
    choice: Choice | None
    decision: Decision | None
    baselines: dict[str, Counts]
    savings: dict[str, Range]  # each baseline's cost minus the decision's
    draws_left_out: int
    warnings: tuple[str, ...]
    source: Path | None = None  # the file that was read
    # Only where the models were fitted here
    seed: int | None = None  # of generated data
    slices: tuple[Slice, ...] = ()
    cross_validation: dict[str, dict[str, list[float]]] | None = None  # model, metric, fold
    model: OrderModel | None = None

    @property
    def leader(self) -> str:
        return self.choice.model if self.choice else next(iter(self.models))


class Example(NamedTuple):
    label: str
    predicted: str
    score: float | None
    text: str | None


class Causes(NamedTuple):
    """The test mistakes, sorted by the generator's hidden truth."""

    wrong_label: int
    mixed_topics: int
    model: int


@dataclass(frozen=True)
class Annotated:
    """Rows of an input, untouched, and the columns that we add to them."""

    table: Table
    added: pd.DataFrame
    positions: np.ndarray | None = None  # which rows, in which order; None for all


@dataclass(frozen=True)
class Suspects:
    rows: Annotated
    against_truth: Counts | None
    top_hundred: float | None  # the share of the first hundred that is truly mislabelled


@dataclass(frozen=True, repr=False)
class ClassesResult(Result):
    splits: dict[str, SplitSize]
    classes: list[str]
    confusion: Confusion
    baseline_class: str
    baseline_accuracy: float
    micro_accuracy: Range
    log_loss: float | None
    mistakes: tuple[Example, ...]
    examples: dict[tuple[int, int], list[Example]]  # some rows of each cell of the confusion
    warnings: tuple[str, ...]
    source: Path | None = None  # the file that was read
    # Only where the model was fitted here
    seed: int | None = None
    c: float | None = None
    causes: Causes | None = None
    suspects: Suspects | None = None
    model: TopicModel | None = None

    @property
    def log_loss_reduction(self) -> float | None:
        if self.log_loss is None or not self.confusion.entropy:
            return None
        return 1 - self.log_loss / self.confusion.entropy


class Period(NamedTuple):
    name: str
    rows: int
    flagged: float
    actual: float | None
    moved: tuple[str, ...]  # which of the two differ from the test rows by more than chance


class ClassShare(NamedTuple):
    name: str
    rows: int
    share: float
    expected: float
    moved: bool


@dataclass(frozen=True, repr=False)
class Predictions(Result):
    model: OrderModel | TopicModel
    rows: Annotated
    warnings: tuple[str, ...]
    periods: tuple[Period, ...] = ()  # orders: all rows, then each month
    shares: tuple[ClassShare, ...] = ()  # reviews
    accuracy: float | None = None


class Spread(NamedTuple):
    """One headline figure over many seeds."""

    name: str
    post: float
    default: float
    low: float
    median: float
    high: float
    post_percentile: float


class Claim(NamedTuple):
    claim: str
    share: float


@dataclass(frozen=True, repr=False)
class Replication(Result):
    seeds: int
    figures: tuple[Spread, ...]
    claims: tuple[Claim, ...]
    warnings: tuple[str, ...] = ()

    def seeds_where(self, claim: str) -> int:
        return round(dict(self.claims)[claim] * self.seeds)


@dataclass(frozen=True, repr=False)
class Section(Result):
    """A titled table and one sentence on what it shows: the unit of every report."""

    name: str
    title: str
    sentence: str
    columns: list[tuple[str, str]] = field(default_factory=list)  # header, and format of numbers
    rows: list[list[Any]] = field(default_factory=list)
    marked: int | None = None  # the row to point at
    warnings: tuple[str, ...] = ()
