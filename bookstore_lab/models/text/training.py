"""Fitting a topic pipeline, scoring rows that it has not seen, and choosing C."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.exceptions import ConvergenceWarning
from sklearn.pipeline import Pipeline
from threadpoolctl import threadpool_limits

from bookstore_lab import progress
from bookstore_lab.errors import InputError
from bookstore_lab.metrics.multiclass import brier
from bookstore_lab.models.text.recipe import Recipe, as_given, by_class, predict_proba

C_VALUES = (0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0, 300.0, 1000.0)
FIRST_TRIED = (4, 5)  # places in C_VALUES
# A very large C makes a model surer and slower to fit, but seldom more accurate. So each step
# above the values first tried must lower the loss by this factor.
STEP_MUST_GAIN = 1.04
MOST_TRAINING_ROWS = 1_000_000  # Each takes several kB while the model is fitted.


@dataclass(frozen=True)
class Trainer:
    """Fits pipelines on chosen rows of one file."""

    recipe: Recipe
    inputs: pd.DataFrame  # the text, then any features
    labels: np.ndarray
    classes: list[str]

    def fit(self, rows: np.ndarray) -> Pipeline:
        return self._on_threads(self._fit, [rows])[0]

    def held_out(self, splits: list[tuple[np.ndarray, np.ndarray]], doing: str) -> list[np.ndarray]:
        """For each pair of row sets, fit on the first and give the second's probabilities."""

        def score(number: int) -> np.ndarray:
            progress.report(doing, number, len(splits))
            taught, held = splits[number]
            pipeline = self._fit(taught, is_trial=True)
            return predict_proba(pipeline, self.inputs.take(held), self.classes)

        return self._on_threads(score, range(len(splits)))

    def choose_c(self, train: np.ndarray, validation: np.ndarray) -> float:
        """By the Brier score on validation rows: it follows accuracy, but moves more smoothly.

        The search starts in the middle of the grid, and goes on while the best C is at its edge.
        """
        taught, held = self.inputs.take(train), self.inputs.take(validation)
        features = self.recipe.build(taught, is_trial=True)["features"]
        with self._fitting():
            matrix = features.fit_transform(as_given(taught))
        held_matrix = features.transform(as_given(held))

        def loss(place: int) -> float:
            model = replace(self.recipe, c=C_VALUES[place]).build(taught, is_trial=True)["model"]
            model.fit(matrix, self._names(train))
            chances = by_class(model.predict_proba(held_matrix), model.classes_, self.classes)
            handicap = STEP_MUST_GAIN ** max(0, place - FIRST_TRIED[-1])
            return handicap * brier(self.labels[validation], chances)

        losses: dict[int, float] = {}
        places: Sequence[int] = FIRST_TRIED
        while places:
            losses.update(zip(places, self._on_threads(loss, places), strict=True))
            best = min(losses, key=losses.__getitem__)
            step = 1 if best == max(losses) else -1 if best == min(losses) else 0
            places = [p for p in (best + step, best + 2 * step) if step and 0 <= p < len(C_VALUES)]
        return C_VALUES[best]

    def _fit(self, rows: np.ndarray, is_trial: bool = False) -> Pipeline:
        rows = rows[:MOST_TRAINING_ROWS]
        inputs = self.inputs.take(rows)
        return self.recipe.build(inputs, is_trial).fit(as_given(inputs), self._names(rows))

    def _names(self, rows: np.ndarray) -> np.ndarray:
        return np.array(self.classes, dtype=object)[self.labels[rows]]

    def _on_threads(self, work: Callable[[Any], Any], jobs: Iterable[Any]) -> list[Any]:
        # Even a single fit gets a thread, because a solver in the main one would not hear Ctrl-C.
        # The linear algebra of these small steps is quicker on one core than on several.
        with self._fitting(), threadpool_limits(1, "blas"):
            return Parallel(2, backend="threading")(delayed(work)(job) for job in jobs)

    @contextmanager
    def _fitting(self) -> Iterator[None]:
        is_own = self.recipe.estimator is not None
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The number of unique classes")
            if self.recipe.passes and not is_own:  # The passes are bounded on purpose.
                warnings.simplefilter("ignore", ConvergenceWarning)
            try:
                yield
            except InputError:
                raise
            except (TypeError, ValueError) as error:
                if is_own:
                    raise InputError(
                        f"Your model could not be fitted: {str(error).strip()[:300]}",
                        "A pipeline gets the raw texts, and any other classifier a sparse matrix. "
                        "The labels are class names.",
                    ) from error
                if "no terms remain" in str(error):
                    problem = "No word or piece of a word stands in two training texts."
                    raise InputError(problem, "Use more reviews.") from error
                raise
