"""The results of `topics`, of `evaluate` on several classes, and of `predict` on texts."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from bookstore_lab.files.writing import Annotated
from bookstore_lab.metrics.bootstrap import Range
from bookstore_lab.metrics.counts import Counts
from bookstore_lab.metrics.multiclass import Confusion
from bookstore_lab.results.base import Result, SplitSize
from bookstore_lab.results.predictions import Predictions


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
    model: Any = None

    @property
    def log_loss_reduction(self) -> float | None:
        if self.log_loss is None or not self.confusion.entropy:
            return None
        return 1 - self.log_loss / self.confusion.entropy


class ClassShare(NamedTuple):
    name: str
    rows: int
    share: float
    expected: float
    moved: bool


@dataclass(frozen=True, repr=False)
class TopicPredictions(Predictions):
    shares: tuple[ClassShare, ...]
    accuracy: float | None
