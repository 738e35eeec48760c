"""What is a review about? The same story as `cancel`, with several classes."""

from collections.abc import Sequence
from dataclasses import asdict, replace

import numpy as np
import pandas as pd

from bookstore_lab import progress
from bookstore_lab.data import splits
from bookstore_lab.data.leaks import check_leaks
from bookstore_lab.files.reading import Source
from bookstore_lab.data.reviews import Reviews, load_reviews
from bookstore_lab.data.scores import Classified
from bookstore_lab.errors import InputError
from bookstore_lab.experiments.classes import judge_classes
from bookstore_lab.experiments.judging import split_sizes
from bookstore_lab.metrics.counts import Counts
from bookstore_lab.metrics.drift import Rate
from bookstore_lab.metrics.multiclass import chance_of_label, log_loss, suspect_labels
from bookstore_lab.models.saved import TOPIC_ROLES, TopicModel
from bookstore_lab.models.topics import TopicScorer, fit_topics
from bookstore_lab.results import Annotated, Causes, ClassesResult, Suspects
from bookstore_lab.settings import BOOKSTORE_REVIEWS, Settings
from data_gen import generate_reviews

C_VALUES = (3.0, 10.0, 30.0, 100.0)
SEARCH_BUDGET = 600_000  # rows times classes: past this, C is chosen on a sample
MOST_TRAINING_ROWS = 1_000_000  # each takes about 6 kB while the model is fitted
FOLDS = 5


def run_topics(source: Source | None, settings: Settings, suspects: bool = False) -> ClassesResult:
    # 1. The reviews, split so that equal texts stay on one side.
    rows, truth = generate_reviews(settings.seed) if source is None else (source, None)
    reviews = load_reviews(rows, settings)
    train, test = (np.flatnonzero((reviews.parts == splits.TEST) == is_test) for is_test in (0, 1))
    warnings = _check(reviews, train, settings)

    # 2. Choose C without the test rows, then fit on everything but them.
    c = settings.text_c or _choose_c(reviews)
    progress.report("Fitting the topic model")
    (scorer,) = _fit(reviews, train, [c])

    # 3. On test, once.
    probabilities = _score(scorer, reviews, test)
    tested = Classified(
        reviews.classes,
        reviews.labels[test],
        probabilities.argmax(axis=1),
        probabilities,
        reviews.groups.codes[test],
        reviews.texts.take(test),
    )
    commonest = int(np.bincount(reviews.labels[train]).argmax())
    sizes = split_sizes(np.where(reviews.parts == splits.TEST, splits.TEST, splits.TRAIN))
    result = judge_classes(tested, commonest, sizes, settings, warnings)

    # 4. Which labels look wrong and, where the generator knows, which mistakes are whose.
    truth = None if truth is None else truth.take(reviews.positions)
    return replace(
        result,
        seed=settings.seed if source is None else None,
        c=c,
        causes=None if truth is None else _causes(tested, truth.take(test)),
        suspects=_suspects(reviews, c, truth) if suspects else None,
        model=_to_save(scorer, tested, settings),
    )


def _check(reviews: Reviews, train: np.ndarray, settings: Settings) -> list[str]:
    features, labels = reviews.features.take(train), reviews.labels[train]
    names = [repr(name) for name in reviews.classes]
    warnings = reviews.warnings + check_leaks(features, labels, names, settings.allow_leak)
    if len(train) > MOST_TRAINING_ROWS:
        warnings.append(f"The model is fitted on {MOST_TRAINING_ROWS:,} of the training rows.")
    return warnings


def _fit(reviews: Reviews, rows: np.ndarray, c_values: Sequence[float]) -> list[TopicScorer]:
    rows = rows[:MOST_TRAINING_ROWS]
    words, features = reviews.words.take(rows), reviews.features.take(rows)
    return fit_topics(words, features, reviews.labels[rows], len(reviews.classes), c_values)


def _score(scorer: TopicScorer, reviews: Reviews, rows: np.ndarray) -> np.ndarray:
    return scorer.score(reviews.words.take(rows), reviews.features.take(rows))


def _choose_c(reviews: Reviews) -> float:
    """By log-loss on validation rows, which moves more smoothly than accuracy."""
    progress.report("Choosing C")
    most = max(5_000, SEARCH_BUDGET // len(reviews.classes))
    train, validation = (
        np.flatnonzero(reviews.parts == part)[:most]  # the rows are already shuffled
        for part in (splits.TRAIN, splits.VALIDATION)
    )
    validation = validation[np.isin(reviews.labels[validation], reviews.labels[train])]
    if not len(validation) or len(np.unique(reviews.labels[train])) < 2:
        return float(BOOKSTORE_REVIEWS.text_c or 1)
    losses = [
        log_loss(reviews.labels[validation], _score(scorer, reviews, validation))
        for scorer in _fit(reviews, train, C_VALUES)
    ]
    return C_VALUES[int(np.argmin(losses))]


def out_of_fold(reviews: Reviews, c: float) -> np.ndarray:
    """Each review's probabilities from a model that never saw it, nor any equal text."""
    fold_of = splits.folds(reviews.groups, FOLDS)
    probabilities = np.empty((len(fold_of), len(reviews.classes)))
    for fold in np.unique(fold_of).tolist():
        progress.report("Looking for wrong labels", fold, FOLDS)
        others, held = np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold)
        if len(np.unique(reviews.labels[others])) < 2:
            raise InputError("There are too few reviews to look for suspects.", "Use more reviews.")
        probabilities[held] = _score(_fit(reviews, others, [c])[0], reviews, held)
    return probabilities


def _suspects(reviews: Reviews, c: float, truth: pd.DataFrame | None) -> Suspects:
    probabilities, classes = out_of_fold(reviews, c), np.array(reviews.classes)
    ranked = suspect_labels(reviews.labels, probabilities)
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
    return Suspects(rows, Counts.of(mislabelled, listed), float(mislabelled[ranked[:100]].mean()))


def _causes(tested: Classified, truth: pd.DataFrame) -> Causes:
    wrong = tested.labels != tested.predicted
    mislabelled = np.array(tested.classes)[tested.labels] != truth["TrueTopic"].to_numpy()
    cause = np.select([mislabelled, truth["IsMixed"].to_numpy()], [0, 1], 2)
    return Causes(*np.bincount(cause[wrong], minlength=3).tolist())


def _to_save(scorer: TopicScorer, tested: Classified, settings: Settings) -> TopicModel:
    rates = [Rate.of(tested.predicted == k, tested.customers) for k in range(len(tested.classes))]
    roles = settings.remembered(*TOPIC_ROLES)
    return TopicModel(scorer, tested.classes, roles, [asdict(rate) for rate in rates])
