"""What `topics` learns from rows that a model has not seen: C, a threshold, and suspect labels."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from bookstore_lab import progress
from bookstore_lab.data.reviews import Reviews
from bookstore_lab.data.splits import FOLD_SEED, TEST, TRAIN, VALIDATION
from bookstore_lab.errors import InputError
from bookstore_lab.experiments.classes import safe_threshold
from bookstore_lab.files.writing import Annotated
from bookstore_lab.metrics.counts import Counts
from bookstore_lab.metrics.multiclass import chance_of_label, suspect_labels
from bookstore_lab.models.text.training import Trainer
from bookstore_lab.results.classes import Suspects

FOLDS = 5
# C is chosen on a sample of about this many rows times classes, within the two limits.
SEARCH_CELLS, FEWEST_SEARCHED, MOST_SEARCHED = 600_000, 5_000, 20_000
PLENTY = 10_000  # With this many validation rows, a threshold needs no cross-validation.


@dataclass(frozen=True)
class HeldOut:
    reviews: Reviews
    trainer: Trainer

    def with_best_c(self) -> "HeldOut":
        progress.report("Choosing C")
        reviews, labels = self.reviews, self.reviews.labels
        most = np.clip(SEARCH_CELLS // len(reviews.classes), FEWEST_SEARCHED, MOST_SEARCHED)
        train = reviews.part(TRAIN)[:most]  # The rows are already shuffled.
        validation = reviews.unseen(reviews.part(VALIDATION), train)[:most]
        validation = validation[np.isin(labels[validation], labels[train])]
        if not len(validation) or len(np.unique(labels[train])) < 2:
            return self
        recipe = replace(self.trainer.recipe, c=self.trainer.choose_c(train, validation))
        return replace(self, trainer=replace(self.trainer, recipe=recipe))

    def threshold(self, min_precision: float) -> float | None:
        """Chosen on every row outside the test set or, in a split by time, on the latest."""
        reviews = self.reviews
        if reviews.split.cut is not None or len(reviews.part(VALIDATION)) >= PLENTY:
            splits = [(reviews.part(TRAIN), reviews.part(VALIDATION))]
        else:
            splits = self._folds(reviews.part(TRAIN, VALIDATION))
        # The test set holds new texts, so a text that the model has seen would mislead.
        splits = [(taught, reviews.unseen(held, taught)) for taught, held in splits]
        rows, probabilities = self._score(splits, "Choosing the threshold")
        scored = reviews.with_scores(rows, probabilities)
        return safe_threshold(scored, min_precision, len(reviews.part(TEST)))

    def out_of_fold(self) -> np.ndarray:
        """Each review's probabilities from a model that never saw it, nor any equal text."""
        reviews = self.reviews
        folds = self._folds(np.arange(len(reviews.labels)))
        splits = [(reviews.unseen(taught, held), held) for taught, held in folds]
        rows, probabilities = self._score(splits, "Looking for wrong labels")
        return probabilities[np.argsort(rows)]

    def suspects(self, truth: pd.DataFrame | None) -> Suspects:
        reviews, probabilities = self.reviews, self.out_of_fold()
        ranked, classes = suspect_labels(reviews.labels, probabilities), np.array(reviews.classes)
        added = {
            "suggested": classes[probabilities[ranked].argmax(axis=1)],
            "suggested_probability": probabilities[ranked].max(axis=1),
            "label_probability": chance_of_label(reviews.labels, probabilities)[ranked],
        }
        rows = Annotated(reviews.table, pd.DataFrame(added), reviews.positions[ranked])
        if truth is None:
            return Suspects(rows, None, None)
        mislabelled = classes[reviews.labels] != truth["TrueTopic"].to_numpy()
        listed = np.isin(np.arange(len(mislabelled)), ranked)
        top_hundred = float(mislabelled[ranked[:100]].mean()) if len(ranked) else None
        return Suspects(rows, Counts.of(mislabelled, listed), top_hundred)

    def _folds(self, rows: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
        fold_of = (self.reviews.groups.fractions(FOLD_SEED)[rows] * FOLDS).astype(int)
        return [(rows[fold_of != fold], rows[fold_of == fold]) for fold in range(FOLDS)]

    def _score(
        self, splits: list[tuple[np.ndarray, np.ndarray]], doing: str
    ) -> tuple[np.ndarray, np.ndarray]:
        """The held-out rows of all the splits, and their probabilities."""
        splits = [(taught, held) for taught, held in splits if len(held)]
        if not splits or any(len(np.unique(self.reviews.labels[t])) < 2 for t, _ in splits):
            raise InputError(
                "There are too few reviews to score some with a model fitted on the others.",
                "Use more reviews, or leave out --min-precision and --suspects.",
            )
        rows = np.concatenate([held for _, held in splits])
        return rows, np.concatenate(self.trainer.held_out(splits, doing))
