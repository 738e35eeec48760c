"""What `topics`, and `evaluate` and `predict` on several classes, found."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from bookstore_lab.decisions.routing import Routing
from bookstore_lab.files.writing import Annotated
from bookstore_lab.metrics.bootstrap import Range
from bookstore_lab.metrics.counts import Counts
from bookstore_lab.metrics.multiclass import Confusion
from bookstore_lab.results.base import Result, SplitSize
from bookstore_lab.results.predictions import Predictions

if TYPE_CHECKING:
    from bookstore_lab.models.text.saving import TopicModel


class Example(NamedTuple):
    label: str
    predicted: str
    score: float | None  # the model's probability for its prediction
    text: str | None
    # Only for generated reviews
    cause: str | None = None  # of a mistake: the name of a field of `Causes`
    true_class: str | None = None


class Causes(NamedTuple):
    """The test mistakes, sorted by the hidden truth that only the generator knows."""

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
    split_by: str | None  # "text", "customer", "time" or "column"; None if there is no split
    classes: list[str]
    confusion: Confusion
    baseline_class: str
    baseline_accuracy: float
    micro_accuracy: Range
    lead: Range  # the accuracy minus the baseline's, on the same draws
    log_loss: float | None
    verdict: str
    mistakes: tuple[Example, ...]
    examples: dict[tuple[int, int], list[Example]]  # some rows of each (truth, prediction)
    warnings: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()  # what the run says about its method
    left_out: dict[str, int] = field(default_factory=dict)  # how many rows, by reason
    routing: Routing | None = None
    source: Path | None = None  # the file that was read
    # Only where the model was fitted here
    seed: int | None = None  # of generated reviews
    c: float | None = None
    embeddings: str | None = None
    causes: Causes | None = None
    suspects: Suspects | None = None
    estimators: dict[str, Any] = field(default_factory=dict)  # "topics": the fitted Pipeline
    model: "TopicModel | None" = None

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
    model: "TopicModel"
    shares: tuple[ClassShare, ...]
    accuracy: float | None  # among the classified rows that have a label
    # Only for a model with a promised precision
    needs_review: int | None = None
    precision: float | None = None  # among the answered rows that have a label
