"""What the columns of a table are, and how to split its rows."""

from collections.abc import Sequence
from dataclasses import dataclass

from bookstore_lab.errors import InputError
from bookstore_lab.options.checks import (
    as_choice,
    as_names,
    as_number,
    as_text,
    as_whole_number,
    keep,
)

HISTORY_FEATURES = ("PreviousOrders", "IsFirstOrder", "PreviousCancellations")


@dataclass(frozen=True)
class Columns:
    label: str | None = None
    positive: str | None = None
    customer: str | None = None
    no_customer: Sequence[str] = ()
    allow_customer: Sequence[str] = ()
    time: str | None = None
    outcome_time: str | None = None
    outcome_delay: float | None = None
    features: Sequence[str] = ()
    add_feature: Sequence[str] = ()
    categorical: Sequence[str] = ()
    allow_leak: Sequence[str] = ()
    history_features: str | None = None
    text: str | None = None
    negative: str | None = None  # not an option: a saved model remembers the label's other value

    def __post_init__(self) -> None:
        for name in ("label", "positive", "customer", "time", "outcome_time", "text"):
            keep(self, name, as_text(name, getattr(self, name)))
        lists = "no_customer allow_customer features add_feature categorical allow_leak"
        for name in lists.split():
            keep(self, name, as_names(name, getattr(self, name)))
        keep(self, "outcome_delay", as_number("outcome_delay", self.outcome_delay, 0, 36_500))
        as_choice("history_features", self.history_features, "count", "read")

    @property
    def all_features(self) -> list[str]:
        return list(dict.fromkeys([*self.features, *self.add_feature]))


@dataclass(frozen=True)
class ScoreColumns:
    """Where `evaluate` finds the predictions."""

    score: Sequence[str] = ()
    class_scores: Sequence[str] = ()
    predicted: str | None = None
    lower_is_riskier: bool = False

    def __post_init__(self) -> None:
        keep(self, "score", as_names("score", self.score))
        keep(self, "class_scores", as_names("class_scores", self.class_scores))
        keep(self, "predicted", as_text("predicted", self.predicted))


@dataclass(frozen=True)
class SplitPlan:
    split: str | None = None
    split_by: str | None = None
    cv: int | None = None

    def __post_init__(self) -> None:
        keep(self, "split", as_text("split", self.split))
        as_choice("split_by", self.split_by, "customer", "time")
        if self.cv is not None:
            keep(self, "cv", as_whole_number("cv", self.cv, 2, 100))
        if self.split and self.split_by == "time":
            raise InputError("--split and --split-by each set the split.", "Give only one.")
